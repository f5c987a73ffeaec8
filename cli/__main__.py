"""The entry point. It imports nothing slow before Ctrl-C can end it quietly."""

import signal


def run() -> None:
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from opprof.cli.main import main

    try:
        signal.signal(signal.SIGINT, usual)
        main()
    except KeyboardInterrupt:
        raise SystemExit(128 + signal.SIGINT) from None


if __name__ == "__main__":
    run()
