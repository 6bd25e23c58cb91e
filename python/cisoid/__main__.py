"""`python -m cisoid` is the command-line tool."""

if __name__ == "__main__":
    from _cisoid_tool import main

    main()
