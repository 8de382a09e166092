"""The program. It is ready for Ctrl-C before it imports anything slow."""

from pgmquiz.process import collect_seldom, ending_on_interrupt, open_streams


def main() -> None:
    with ending_on_interrupt():
        collect_seldom()
        open_streams()
        from pgmquiz import cli

        cli.main(prog_name="pgmquiz")


if __name__ == "__main__":
    main()
