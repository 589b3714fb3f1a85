behavior:
  # insta's own diff can fill many screens. The tests say which fields differ, and
  # `cargo insta review` or INSTA_OUTPUT=diff shows all of it.
  output: none
