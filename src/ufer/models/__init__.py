"""Translation models, encoders and training, with the libraries behind them."""
