"""`python -m bendixson` is the command."""

from bendixson.cli import main

if __name__ == "__main__":
    main()
