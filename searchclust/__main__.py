from searchclust.cli import main

main(prog_name="searchclust")
