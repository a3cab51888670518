"""Money: refunds, vendor payments, credit, card charges, subscriptions and prices."""
