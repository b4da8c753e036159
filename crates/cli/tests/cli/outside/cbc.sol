Optimal - objective value 8.00000000
      0 x0                     1                       4
      1 x1                     4                       1
      2 x2                     0                       3
      3 added4                 1                       0
      4 fired1                 1                       0
