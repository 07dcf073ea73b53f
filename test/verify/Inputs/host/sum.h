inline int sum(int last) {
  int total = 0;
  for (int i = 0; i <= last; ++i)
    total = total + i;
  return total;
}
