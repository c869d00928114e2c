"""Story vectors and entities from outside: a pretrained model's, or the publisher's own."""
