"""Writes the files in this folder. Needs pandas, openpyxl and XlsxWriter; run it from here."""

import datetime as dt

import openpyxl
import pandas as pd
import xlsxwriter

frame = pd.DataFrame({"city": ["Lyon", "Graz", "Cork"], "visits": [70, 5, 300], "fee": [12.0, 8.0, 150.0]})
frame.to_csv("pandas.csv", float_format="%.2f")
frame.to_excel("pandas.xlsx", float_format="%.2f")
pd.DataFrame({"land": ["FR", "FR", "AT"], "city": ["Lyon", "Nice", "Graz"], "visits": [70, 5, 300]}).set_index(["land", "city"]).to_excel("pandas-levels.xlsx")
frame.groupby("city").agg({"visits": ["min", "max"]}).to_csv("pandas-two-rows.csv")

book = openpyxl.Workbook(iso_dates=True)
book.active.append(["day", "at", "start", "doubled"])
book.active.append([dt.date(2023, 7, 4), dt.datetime(2023, 7, 4, 18, 45, 30), dt.time(6, 5), "=2*21"])
book.save("openpyxl.xlsx")

with xlsxwriter.Workbook("xlsxwriter.xlsx") as book:
    sheet = book.add_worksheet()
    sheet.write_row(0, 0, ["plain", "given", "spread", "start", "worked"])
    for row in (1, 2):
        sheet.write_formula(row, 0, "=6*7")
        sheet.write_formula(row, 1, "=6*7", None, 42)
        sheet.write_datetime(row, 3, dt.time(9, 30), book.add_format({"num_format": "hh:mm"}))
        sheet.write_datetime(row, 4, dt.timedelta(hours=37, minutes=30), book.add_format({"num_format": "[h]:mm"}))
    sheet.write_array_formula("C2:C3", "{=B2:B3*2}", None, 84)
