"""The entry point. It imports nothing slow before Ctrl-C can end it quietly."""

import gc
import os
import signal


def run() -> None:
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Or else numpy starts threads that spin, though opprof does no linear algebra.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A command makes little cyclic garbage, and collecting during the imports slows every one.
    gc.set_threshold(200_000)
    from opprof.cli.main import main

    try:
        signal.signal(signal.SIGINT, usual)
        main()
    except KeyboardInterrupt:
        raise SystemExit(128 + signal.SIGINT) from None
    finally:
        gc.freeze()  # and so does the collection on exit


if __name__ == "__main__":
    run()
