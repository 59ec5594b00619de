"""`python -m stream_app` is the `readgate` command."""

from stream_app.cli.main import main

if __name__ == "__main__":
    main(prog_name="readgate")
