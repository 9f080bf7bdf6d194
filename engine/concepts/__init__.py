"""Named concepts: the HMM annotators of Pytlik, Ghoshal, Karakos and Khudanpur (2005), and their combinations."""
