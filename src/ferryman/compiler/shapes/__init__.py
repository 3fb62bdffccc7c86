"""Values as the compiler sees them. A value with its registers ignored is also a shape."""
