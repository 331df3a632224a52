"""Which sentences make a claim about a topic."""
