from draftbot.cli.app import main

main()
