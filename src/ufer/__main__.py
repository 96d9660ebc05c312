from ufer.cli import main

main()
