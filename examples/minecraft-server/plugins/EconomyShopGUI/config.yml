economy-provider: VAULT
enable-discounts: false
enable-sell-multipliers: false
