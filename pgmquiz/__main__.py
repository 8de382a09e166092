from pgmquiz.cli import main

main(prog_name="pgmquiz")
