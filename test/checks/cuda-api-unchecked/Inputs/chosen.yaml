CheckOptions:
  cuda.CheckMacro: CHOSEN
