"""Lays a disk like macOS's older ones over a folder. It keeps a name's spelling, ignores letter case and how an accent
is composed, and has times of whole seconds."""
import os
import sys
import unicodedata

from fusepy import FUSE, Operations


def key(name):
    return unicodedata.normalize("NFC", name.casefold())


def find(path):
    found = f"/proc/self/fd/{beneath}/."
    for name in filter(None, path.split("/")):
        if not os.path.lexists(f"{found}/{name}"):
            name = next((one for one in os.listdir(found) if key(one) == key(name)), name)
        found += "/" + name
    return found


def at_path(call):
    return lambda self, path, *args: call(find(path), *args)


class Disk(Operations):
    def init(self, path):
        print("mounted", flush=True)

    chmod, mkdir, open, readlink, rmdir, unlink = map(at_path, [os.chmod, os.mkdir, os.open, os.readlink, os.rmdir, os.unlink])

    def getattr(self, path, fh=None):
        stats = os.fstat(fh) if fh else os.lstat(find(path))
        names = "atime ctime mtime gid uid ino mode nlink size".split()
        return {f"st_{name}": int(getattr(stats, f"st_{name}")) for name in names}

    def readdir(self, path, fh):
        return [".", "..", *os.listdir(find(path))]

    def create(self, path, mode, fi=None):
        return os.open(find(path), os.O_RDWR | os.O_CREAT, mode)

    def read(self, path, size, offset, fh):
        return os.pread(fh, size, offset)

    def write(self, path, data, offset, fh):
        return os.pwrite(fh, data, offset)

    def truncate(self, path, length, fh=None):
        os.truncate(fh or find(path), length)

    def release(self, path, fh):
        os.close(fh)

    def utimens(self, path, times=None):
        os.utime(find(path), times, follow_symlinks=False)

    def symlink(self, path, target):
        os.symlink(target, find(path))

    def link(self, path, existing):
        os.link(find(existing), find(path), follow_symlinks=False)

    def rename(self, old, new):
        os.rename(find(old), find(os.path.dirname(new)) + "/" + os.path.basename(new) if key(old) == key(new) else find(new))


# Opened before the mount, this stays the folder beneath it.
beneath = os.open(sys.argv[1], os.O_RDONLY)
FUSE(Disk(), sys.argv[1], foreground=True, nothreads=True, nonempty=True, use_ino=True, attr_timeout=0, entry_timeout=0)
