"""From hits to labelled folders."""
