from brinkgym.cli import main

main()
