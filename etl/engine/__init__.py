"""The templates of `sql/`: finding, rendering and evaluating them."""
