return { extra = 5 }
