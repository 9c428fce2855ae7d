"""An invented deck in the layout of the boxed game, to test with. None of the art is the publisher's."""
