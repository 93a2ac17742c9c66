"""Training the reader: marked text, then a BERT-BiLSTM-CRF teacher, then the student that ships."""
