"""Excel workbooks. One library gives every format's values, and `xlsx` and `xls` say how those are shown."""
