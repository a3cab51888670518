"""People and regulated work: hiring, health records, courts, public alerts, pay and debts."""
