#pragma once

// Each fills `count` numbers on the device.
void count_up(int *numbers, int count);
void clear(int *numbers, int count);
// The sum of `count` numbers on the device, or -1.
long sum(const int *numbers, int count);
