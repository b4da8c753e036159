Optimal - objective value 8.00000000
      0 floor0                 8                       0
      1 floor3                 1                       0
      2 floor1                -8                       0
      3 guard3                 0                       0
      4 guard4                 0                       0
      5 guard5                 0                       0
      0 x0                     1                       4
      1 x1                     4                       1
      2 x2                     0                       3
      3 added4                 1                       0
      4 fired1                 1                       0
