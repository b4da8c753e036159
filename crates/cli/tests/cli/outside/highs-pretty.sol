Columns
    Index Status        Lower        Upper       Primal         Dual  Type        Name
        0                   0            1            1               Integer     x0
        1                   0            4            4               Integer     x1
        2                   0            7           -0               Integer     x2
        3                   0            1            1               Integer     added4
        4                   0            1            1               Integer     fired1
Rows
    Index Status        Lower        Upper       Primal         Dual  Name
        0                -inf           12            8               floor0
        1                -inf            1            1               floor3
        2                -inf           -7           -8               floor1
        3                -inf            0            0               guard3
        4                -inf            0            0               guard4
        5                -inf            0            0               guard5

Model status: Optimal

Objective value: 8
Objective bound: 8
MIP rel gap: 0%
