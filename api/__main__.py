"""Where the program starts."""

import gc


def main() -> None:
    # Importing builds hundreds of models that last to the end. The collector would search them over and over in vain.
    gc.disable()
    from api import cli

    gc.freeze()
    gc.enable()
    cli.main()


if __name__ == "__main__":
    main()
