"""How much memory the process has, and how much it may take."""

import os
import sys

SHARE = 0.85  # of what is available: the rest is for the system, and for overshoot between checks

# The limit and the use of a control group, in version 2 and in version 1.
_GROUP_FILES = (
    ("", "memory.max", "memory.current"),
    ("/memory", "memory.limit_in_bytes", "memory.usage_in_bytes"),
)


def resident(pid: int | None = None) -> int:
    """The bytes of a process, by default this one, that are in memory; 0 if it has ended."""
    if sys.platform != "linux":
        import psutil

        try:
            return int(psutil.Process(pid).memory_info().rss)
        except psutil.NoSuchProcess:
            return 0
    pages = _read(f"/proc/{pid or 'self'}/statm") or "0 0"
    return int(pages.split()[1]) * os.sysconf("SC_PAGE_SIZE")


def default_limit() -> int:
    """Most of what the machine or the container can still give, on top of what is resident."""
    if sys.platform != "linux":
        import psutil

        return resident() + int(SHARE * psutil.virtual_memory().available)
    machine = _figure(_read("/proc/meminfo"), "MemAvailable:") * 1024
    return resident() + int(SHARE * min([machine, *container_room()]))


def container_room(root: str = "/sys/fs/cgroup", groups: str = "/proc/self/cgroup") -> list[int]:
    """The bytes left under each limit of this process's control groups and their ancestors."""
    folders = {""}
    for line in _read(groups).splitlines():
        parts = line.split(":", 2)[2].rstrip("/").split("/")
        folders.update("/".join(parts[:end]) for end in range(1, len(parts) + 1))
    rooms = []
    for folder in folders:
        for controller, limit_file, usage_file in _GROUP_FILES:
            group = f"{root}{controller}{folder}/"
            if (limit := _read(group + limit_file).strip()).isdigit():
                cache = _figure(_read(group + "memory.stat"), "inactive_file")
                rooms.append(int(limit) - int(_read(group + usage_file) or 0) + cache)
    return rooms


def _figure(table: str, name: str) -> int:
    words = table.split()
    return int(words[words.index(name) + 1]) if name in words else 0


def _read(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read().decode()
    except OSError:
        return ""
