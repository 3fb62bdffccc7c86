"""The same jobs done by Ferryman, by hand, by NoGraphs and by networkx."""
