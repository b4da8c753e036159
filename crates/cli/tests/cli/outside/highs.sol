Model status
Optimal

# Primal solution values
Feasible
Objective 8
Objective_bound 8
MIP_rel_gap 0
# Columns 5
x0 1
x1 4
x2 0
added4 1
fired1 1
# Rows 6
floor0 8
floor3 1
floor1 -8
guard3 0
guard4 0
guard5 0

# Dual solution values
None

# Basis
HiGHS_basis_file v2
None
