"""Learn, edit, compile and run rules that extract relations from English text."""
