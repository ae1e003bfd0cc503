"""What the program does before it loads anything, however it was started."""

import gc
import os


def start() -> None:
    # HDSB's matrices are too small to gain from BLAS's threads, which spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # What the imports make is here to stay, so collecting among it would only take time.
    gc.disable()
    from .cli import main

    gc.freeze()
    gc.enable()
    main()


if __name__ == "__main__":
    start()
