"""What runs in the networks' process. It knows arrays and models' folders, and nothing of a library."""

import threading

from tqdm import tqdm

tqdm.set_lock(threading.RLock())  # its own is a semaphore, which is reported as leaked when this process is stopped
