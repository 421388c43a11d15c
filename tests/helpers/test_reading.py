import ast
import datetime
import gzip
import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

from helpers import log_returns
from helpers._internal.tables import files
from helpers.reading import read_table

pytestmark = pytest.mark.filterwarnings("error")
DATA = sorted((Path(__file__).parents[2] / "data").glob("*.csv"))
CLEAN = "id,full name,x,n\n007,José Peña,1234.5,1\n012,Ana Gil,-0.25,\n113,Lê Na,2.125,3\n"
TABLE = pd.DataFrame(
    {
        "id": ["007", "012", "113"],
        "full name": ["José Peña", "Ana Gil", "Lê Na"],
        "x": [1234.5, -0.25, 2.125],
        "n": [1, np.nan, 3],
    }
)
SPANISH = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return write_and_read


@pytest.mark.parametrize("path", DATA, ids=lambda path: path.stem)
def test_the_books_data_read_as_in_pandas(path):
    expected = pd.read_csv(path, parse_dates=["date"] if path.stem == "stocks" else None)
    assert_frame_equal(read_table(path), expected, rtol=1e-14)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        SPANISH,
        SPANISH.replace("1234,5", "1.234,5"),
        SPANISH.replace("1234,5", "1\xa0234,5 €"),
        CLEAN.replace("1234.5", '"$1,234.5"').replace("-0.25", "−$0.25"),
        CLEAN.replace("1\n", "1\t\n"),
        CLEAN.replace(",", "\t").replace("1\n", "1\t\n"),
        CLEAN.replace("n\n", "n,\n"),
        CLEAN.replace(",", "\t").replace("1234", "1,234").replace("-0.", "-."),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\r\n") + ",,,,,\r\n",
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("é", "e\u0301"),
        "Marks of the class\n" + CLEAN,
        "Marks,,,\n,,,\n" + CLEAN,
        "sep=;\n" + SPANISH,
        "# saved by hand, today\n" + CLEAN.replace("012", "# checked\n012") + "# end\n",
        *(
            CLEAN.replace(",\n", f",{mark}\n")
            for mark in ["?", "***", "n/a", "-", "#DIV/0!"]
        ),
        'id\t"full name" x\tn\n007   "José Peña"   1234.5   1\n'
        '012   "Ana Gil"     -.25     ?\n113   "Lê Na"       2.125\t3.\n',
        '"id" "full name" "x" "n"\n"1" "007" "José Peña" 1234.5 1\n'
        '"2" "012" "Ana Gil" -0.25 NA\n"3" "113" "Lê Na" 2.125 3\n',
        TABLE.to_csv(),
    ],
)
def test_saved_forms_give_the_clean_table(read, content):
    assert_frame_equal(read(content), TABLE)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN + "\nStatistics Office, yearbook, 2016\n",
        CLEAN + "Fuente: INE,,,\n",
        CLEAN + "Total,,1236.375,4\n",
        CLEAN + "Total general,,1236.375,4\n",
        CLEAN + ",Tổng cộng,1236.375,4\n",
        "Saved by:,Ana,,\n" + CLEAN,
        "# saved, by, hand, today\n" + CLEAN,
    ],
)
def test_what_might_be_data_is_left_out_with_a_warning(read, content):
    with pytest.warns(UserWarning, match=r"Left out .* {[156]: "):
        assert_frame_equal(read(content), TABLE)


def test_sparse_and_hash_rows_are_data(read):
    table = read("#,name,group\n#12,Ana,a\n#13,Luis,b\nab3,,\n", text=True)
    assert table["#"].tolist() == ["#12", "#13", "ab3"]
    assert read("# of rooms,price\n3,100\n4,120\n").shape == (2, 2)


def test_a_label_that_recurs_is_a_category(read):
    assert read("part,x\nMen,1\nTotal,3\nMen,2\nTotal,5\n").x.tolist() == [1, 3, 2, 5]


def test_a_trailing_tab_is_neither_a_column_nor_a_space(read):
    table = read("id\tfull name\n1\tAna Li\t\n")
    assert table.to_dict("list") == {"id": [1], "full name": ["Ana Li"]}


def test_one_column_keeps_its_spaces(read):
    assert read("Full name\nAna Li\nBo Wu\n")["Full name"].tolist() == ["Ana Li", "Bo Wu"]
    assert read("day\n3 Apr 2020\n4 Apr 2020\n").day.dt.day.tolist() == [3, 4]
    assert read("sale price\n1\n2\n").to_dict("list") == {"sale price": [1, 2]}
    assert read("name\nLê Văn An\nVõ Thị Hà\n").name.tolist() == ["Lê Văn An", "Võ Thị Hà"]


def test_commas_in_every_cell_of_a_semicolon_file(read):
    table = read("Peso, kg;Talla, cm\n70,5;170,2\n80,1;180,3\n")
    assert table.to_dict("list") == {"Peso, kg": [70.5, 80.1], "Talla, cm": [170.2, 180.3]}


def test_real_row_names_are_the_index(read):
    assert read('"","x","y"\n"Fiat",1,2\n"Seat",3,4\n').y.to_dict() == {
        "Fiat": 2,
        "Seat": 4,
    }
    assert read('"x"\t"y"\n"2"\t1\t2\n"5"\t3\t4\n').y.to_dict() == {2: 2, 5: 4}


@pytest.mark.parametrize("name", ["José Muñoz", "Ana Núñez", "Magalhães"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_western_files(read, name, encoding):
    table = read(f"id,name\n1,{name}\n".encode(encoding))
    assert table.to_dict("list") == {"id": [1], "name": [name]}


@pytest.mark.parametrize(
    ("name", "cp1258"),
    [
        ("Nguyễn Văn An", b"Nguy\xea\xden V\xe3n An"),
        ("Lê Đức Thọ", b"L\xea \xd0\xfd\xecc Tho\xf2"),
        ("Võ Thị Sáu", b"Vo\xde Thi\xf2 S\xe1u"),
    ],
)
def test_short_vietnamese_files(read, name, cp1258):
    text = f"id,name\n1,{name}\n"
    for content in [text, text.encode("utf-16"), b"id,name\n1,%s\n" % cp1258]:
        assert read(content).name[0] == name


def test_encoding_settles_other_code_pages(read):
    assert read("id,name\n1,Łoś\n".encode("cp1250"), encoding="cp1250").name[0] == "Łoś"


def test_text_stays_as_written(read):
    ids, names = ["007", "12", "1.10", "1e5"], ["Na", "Null", "None", "NA"]
    content = "id,name\n" + "".join(f"{i},{name}\n" for i, name in zip(ids, names))
    assert read(content, text=True).to_dict("list") == {"id": ids, "name": names}
    assert read(content, text=["id"]).name.isna().tolist() == [False, False, False, True]
    assert read("id,x\n12345678901234567891,1\n,2\n").id[0] == "12345678901234567891"


@pytest.mark.parametrize(
    ("content", "options", "values"),
    [
        ("x;y\n1.234;1\n", {"decimal": ","}, [1234]),
        ("x;y\n1.234;1\n", {"decimal": "."}, [1.234]),
        ("x;y\n1.234;0,5\n", {}, [1234]),
        ("x;y\n1,234;0,5\n", {}, [1.234]),
        ("x;y\n1.234;1\n0.234;2\n", {}, [1.234, 0.234]),
        ("x;y\n1.234;1\n1.234.567;2\n", {}, [1234, 1234567]),
        ("x,y\n1.234,1\n", {}, [1.234]),
        ("x,y\n0.000000000000000012345,1\n", {}, [1.2345e-17]),
        ("x,y\n1,1\n-999.0,2\nlost,3\n", {"missing": [-999, "lost"]}, [1, np.nan, np.nan]),
        ("x;y\n1,5;1\n-99,9;2\n", {"missing": [-99.9]}, [1.5, np.nan]),
        ("x,y\n25.000đ,1\n1.200.000 ₫,2\n", {}, [25_000, 1_200_000]),
        ("x,y\n25%,1\n-2.5 %,2\n", {}, [0.25, -0.025]),
        ("x,y\n*,1\n**,2\n", {}, ["*", "**"]),
        ("x,y\nTRUE,1\nFALSE,2\n", {}, [True, False]),
        ("x\n1,5\n2,5\n", {"sep": ";"}, [1.5, 2.5]),
        ("x,5\n1,2\n", {"header": 1}, [1]),
        ("x,2015\n1,2\n", {}, [1]),
    ],
)
def test_evidence_or_an_argument_settles_numbers(read, content, options, values):
    np.testing.assert_array_equal(read(content, **options).x, values)


@pytest.mark.parametrize(
    "cells",
    [
        ("2020-04-03", "2020-12-25"),
        ("2020/4/3", "2020/12/25"),
        ("03/04/2020", "25/12/2020"),
        ("4/3/20", "12/25/20"),
        ("03.04.2020 00:00", "25.12.2020 00:00"),
        ("4/3/2020 12:00 AM", "12/25/2020 12:00 AM"),
        ("3 abril 2020", "25 Dic. 2020"),
        ("3 Apr 2020", "December 25, 2020"),
        ("03-abr-20", "25 de diciembre de 2020"),
    ],
)
def test_dates(read, cells):
    days = read(f"day;x\n{cells[0]};1\n{cells[1]};2\n-;3\n").day
    assert days.tolist() == [pd.Timestamp(2020, 4, 3), pd.Timestamp(2020, 12, 25), pd.NaT]


def test_day_order_and_time_zones(read):
    assert read("day,x\n03/04/2020,1\n", dayfirst=True).day[0].month == 4
    assert read("day,x\n03/04/2020,1\n", dayfirst=False).day[0].month == 3
    assert read("day,end\n03/04/2020,04/30/2020\n").day[0].month == 3
    zoned = read("t,x\n2020-01-02 00:00:00-05:00,1\n2020-07-02 00:00:00-04:00,2\n")
    assert zoned.t.dt.hour.tolist() == [5, 4]
    noon = read("t;x\n25/12/2020 12:05 a. m.;1\n25/12/2020 12:05:30 p. m.;2\n").t
    assert noon.dt.strftime("%T").tolist() == ["00:05:00", "12:05:30"]
    assert read("t,x\n2020/12/25 3:00:00 PM GMT+7,1\n").t[0].hour == 8


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("x;y\n5;1\n1.234;2\n", {}, r"'1.234' in row 3, column 'x'.*decimal="),
        ('x,y\n"1,234",1\n', {}, "'1,234' in row 2.*decimal="),
        ("x,y\n25.000 ₫,1\n", {}, "'25.000 ₫' in row 2.*decimal="),
        ('x,y\n1.234,"1,2"\n', {}, "'1.234' in row 2.*decimal="),
        ("x;y\n1,5;1\n2,5;1\n3.5;1\n", {}, "'3.5' in row 4.*not a number"),
        ("x,y\n1,1\n2,2\nten,3\n", {}, r"'ten' in row 4, column 'x'.*text=\['x'\]"),
        ("x,y\n03/04/2020,1\n", {}, "'03/04/2020' in row 2.*dayfirst="),
        ("x,y\n25/12/2020,1\n26/12/2020,1\n12/27/2020,1\n", {}, "row 4.*not a date"),
        ("x,y\n2020-02-01,1\n2020-02-30,1\n", {}, "row 3.*not a date"),
        ("x,y\n2020-02-01,1\n2020,1\n", {}, "row 3.*not a date"),
        ("x,y\n2020-02-01 10:00Z,1\n2020-02-02 10:00,1\n", {}, "row 3.*not a date"),
        (
            "x,y\n24-01-30,1\n24-01-31,1\n24-02-01,1\n",
            {},
            "'24-01-30'.*start with its year",
        ),
        ("x,y\n24/01/15,1\n24/01/16,1\n", {}, "'24/01/15'.*start with its year"),
        ("x,y\n25/12/99,1\n25/12/65,1\n", {"dayfirst": True}, "row 3.*either century"),
        ("x,y\n25%,1\n30,2\n", {}, "'30' in row 3.*lacks its %"),
        ("x,y\n$25,1\n€30,2\n", {}, "'€30' in row 3.*lacks its"),
        ("x,y\n$25,1\n30đ,2\n", {}, "'30đ' in row 3.*lacks its"),
        ("x,y\n2020-02-01 1:05 AM,1\n2020-02-01 13:05 AM,1\n", {}, "row 3.*not a date"),
        ("x,y\n2020-02-01 13:05 PM,1\n2020-02-01 27:05 PM,1\n", {}, "row 3.*not a date"),
        ("x,y\n1,2\n", {"header": 0}, "header= or skip= must be a whole number"),
        ("x,y\n1,2\n", {"header": True}, "header= or skip= must be a whole number"),
        ("x,y\n1,2\n", {"header": 9}, "no row of column names"),
        ("1,2\n3,4\n", {"names": ["x"]}, "2 cells for 1 names"),
        ("x,y\n1,2\n3,4\n", {"names": ["a", "b"]}, "'x' in row 1"),
        ("x,y,z\n1,2,3\n4,5\n6,7,8\n", {}, "Row 3.* 2 cells"),
        ("x,y,z\n1,2,3\n4,5,6\n7\n", {}, "Row 4.* 1 cells"),
        ("id,name,group\na,Ana,x\nb,Luis,y\nc,Eva\n", {}, "Row 4.* 2 cells"),
        ("name,mark\nAna,7,5\nLuis,8,25\n", {}, "Row 2.* 3 cells"),
        ('x,y\n1,"a\n2,b\n3,c\n', {}, "Row 2 has a stray quote"),
        ("x,y,x \n1,2,3\n", {}, "Two columns are named 'x'"),
        ("x,,z\n1,2,3\n", {}, "name is empty"),
        ("Ana,2001\nLuis,2002\n", {}, "looks like data.*header=False"),
        ("1,Ana\n2,Luis\n", {}, "looks like data.*header=1"),
        ("x,y\n", {}, "no row of column names with data"),
        ("", {}, "no row of column names with data"),
        ("x,y\n1,2\n", {"text": ["z"]}, r"\['z'\], but the columns"),
        (b"x,y\n1,\xe9\n", {"encoding": "utf-8"}, "not utf-8"),
        (b"$FL2@(#) SPSS DATA FILE" + bytes(99), {}, "SPSS.*read_spss"),
        (gzip.compress(b"X\n\0\0\0\3", mtime=0), {}, "R's.*pyreadr"),
        ('<?xml version="1.0"?>\n<Workbook>\n</Workbook>\n', {}, "XML.*xlsx"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), {}, "not a text file"),
    ],
)
def test_faults_are_named(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbooks(tmp_path):
    day = datetime.datetime(2020, 4, 3)
    rows = [
        [],
        ["Marks"],
        ["id", "x", "y", 2015],
        ["007", 1.234, "0,5", day],
        [12, 2, 1, day],
    ]
    path = save_workbook(tmp_path / "a.XLSX", marks=rows)
    expected = {"id": ["007", "12"], "x": [1.234, 2], "y": [0.5, 1], "2015": [day, day]}
    assert read_table(path).to_dict("list") == expected
    assert read_table(path, text=True).x.tolist() == ["1.234", "2"]

    save_workbook(path, notes=[[], ["x"], [1], ["one"]], marks=rows)
    assert read_table(path, sheet="marks").to_dict("list") == expected
    for sheet, message in [(None, "sheet=.*marks"), ("z", "sheet="), ("notes", "row 4")]:
        with pytest.raises(ValueError, match=message):
            read_table(path, sheet=sheet)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ValueError, match="Cannot open"):
        read_table(path)


def test_a_workbooks_huge_numbers_are_not_identifiers(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", gdp=[["dong"], [8e15], [9.5e15]])
    assert read_table(path).dong.tolist() == [8e15, 9.5e15]


def test_files_past_the_limit_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 100_000)
    (tmp_path / "a.csv").write_text("x\n" * 60_000)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 200_000)
    for name in ["a.csv", "a.xlsx"]:
        with pytest.raises(ValueError, match="over the limit"):
            read_table(tmp_path / name)


@pytest.mark.parametrize("version", [114, 118])
def test_stata_files_are_named(tmp_path, version):
    pd.DataFrame({"x": [1, 2]}).to_stata(tmp_path / "a.dta", version=version)
    with pytest.raises(ValueError, match="read_stata"):
        read_table(tmp_path / "a.dta")


def test_the_bytes_decide_between_text_and_workbook(tmp_path):
    (tmp_path / "a.xls").write_bytes(CLEAN.encode())
    assert_frame_equal(read_table(tmp_path / "a.xls"), TABLE)
    assert read_table(save_workbook(tmp_path / "a.csv", a=[["x"], [7]])).x.tolist() == [7]


@pytest.mark.parametrize("n", [3, 20_000])
@pytest.mark.parametrize("late", ["007", "+12345678901", "12345678901234567"])
def test_a_late_identifier_makes_text_at_every_size(read, n, late):
    expected = pd.DataFrame({"id": ["12345"] * n + [late], "x": "a" * 50})
    assert_frame_equal(read(expected.to_csv(index=False)), expected)


@pytest.mark.parametrize(("sep", "decimal"), [",.", ";,", "\t,", "|.", " ."])
def test_random_tables_come_back(read, sep, decimal):
    rng = np.random.default_rng(0)
    for n in rng.integers(3, 60, 5):
        seconds = rng.integers(0, 2 * 10**9, n).astype("datetime64[s]")
        table = pd.DataFrame(
            {
                "x": rng.normal(size=n) * 10.0 ** rng.integers(-20, 20, n),
                "n": rng.integers(-(10**12), 10**12, n),
                "when": pd.to_datetime(seconds.astype(str)),
                "word": rng.choice(["a, b", 'say "c"', "d;e", "José\nPeña"], n),
                "flag": rng.random(n) < 0.5,
            }
        )
        saved = table.to_csv(sep=sep, decimal=decimal, index=False)
        assert_frame_equal(read(saved), table, rtol=1e-12, atol=0)


@pytest.mark.parametrize(
    "cells",
    [
        ["2024/03/05 1:15:02 CH GMT+7", "2024/03/05 9:15:02 SA GMT+7"],
        ["2024/03/05 9:15:02 AM EST", "2024/03/06 9:15:02 PM EST"],
        ["18.00.00", "10.11.12", "09.15.00"],
        ["1 Market 2020", "2 Junction 2021"],
        ["12-34-56", "40-47-84"],
        ["1.2.3", "2.0.1", "1.10.4"],
        ["192.168.0.1", "10.0.0.12"],
    ],
)
def test_what_only_looks_like_a_date_or_number_is_text(read, cells):
    table = pd.DataFrame({"t": cells, "x": 1})
    assert_frame_equal(read(table.to_csv(index=False)), table)


def suggestions(read, content, **options):
    """The arguments of each call that the refusal of a file suggests."""
    with pytest.raises(ValueError) as refusal:
        read(content, **options)
    argument = r"\w+=(?:\[.*?\]|'.'|\w+)"
    calls = re.findall(rf"{argument}(?:, {argument})*", str(refusal.value))
    return [
        options | {k.arg: ast.literal_eval(k.value) for k in call.body.keywords}
        for call in (ast.parse(f"f({call})", mode="eval") for call in calls)
    ]


MARKS = "name,x\nAna,1\nBo,2\nCy,6\n"
QUALTRICS = 'Q1,Q2\nAge?,Your town?\n"{""Id"":""Q1""}","{""Id"":""Q2""}"\n'


@pytest.mark.parametrize(
    ("content", "column", "results"),
    [
        ("x;y\n1.234;1\n", 0, [[1.234], [1234], ["1.234"]]),
        ("x,y\nNA,1\nFR,2\n", 0, [[np.nan, "FR"], ["NA", "FR"]]),
        ("Name\nLi, Ana\nWu, Bo\n", 0, [["Li, Ana", "Wu, Bo"], ["Wu"]]),
        ("x,y\n25%,1\n30,2\n", 0, [["25%", "30"]]),
        ("x,y\n25/12/65,1\n", 0, [["25/12/65"]]),
        ("x,y\n24-01-15,1\n", 0, [[pd.Timestamp(2015, 1, 24)], ["24-01-15"]]),
        (
            "x\n" + "0\n1\n" * 200 + "yes\ny\nno\n",
            0,
            [[0, 1] * 200 + [np.nan] * 3, ["0", "1"] * 200 + ["yes", "y", "no"]],
        ),
        (MARKS + "Mean,3\n", 1, [[1, 2, 6]]),
        (MARKS + "Total,9\nMean,3\n", 1, [[1, 2, 6]]),
        (MARKS + "Average:,3\nSD,2.6\n", 1, [[1, 2, 6]]),
        (MARKS + "\n,9\n", 1, [[1, 2, 6]]),
        (MARKS + ",\n,9\n,3\n", 1, [[1, 2, 6]]),
        ("x,y\n1,2\n3,4\n5,6\n\n9,12\n", 0, [[1, 3, 5]]),
        (MARKS + "Di\nEd,7\n", 1, [[1, 2, 6, 7]]),
        ("5.1,3.5,a\n4.9,3,b\n", 0, [[5.1, 4.9], [4.9]]),
        ("Iris\n5.1,3.5,a\n4.9,3,b\n", 0, [[5.1, 4.9], [4.9]]),
        ("1e+00 2e+00\n3e+00 4e+00\n", 0, [[1, 3], [3]]),
        ("'30-39','yes','2'\n'40-49','no','3'\n", 2, [[2, 3], [3]]),
        ("x\n1,5\n2,5\n", 0, [[1, 2], [2], [1.5, 2.5]]),
        ("a,yes\nb,yes\na,no\n", 0, [["a", "b", "a"], ["b", "a"]]),
        (
            QUALTRICS + "20,Huế\n30,Lugo\n",
            0,
            [
                [20, 30],
                [20, 30],
                [np.nan, np.nan, 20, 30],
                ["Age?", '{"Id":"Q1"}', "20", "30"],
            ],
        ),
    ],
)
def test_each_call_that_a_refusal_suggests_works(read, content, column, results):
    calls = suggestions(read, content)
    for call, values in zip(calls, results, strict=True):
        table = read(content, **call)
        assert_series_equal(table.iloc[:, column], pd.Series(values), check_names=False)


@pytest.mark.parametrize("tickers", [["AAA"], ["AAA", "BBB"]])
def test_a_yfinance_export_reaches_log_returns(read, tickers):
    days = pd.date_range("2024-01-02", periods=4, name="Date")
    columns = pd.MultiIndex.from_product([["Close"], tickers], names=["Price", "Ticker"])
    prices = pd.DataFrame({name: [1.5, 3, 6, 12] for name in columns}, days, columns)
    assert {"header": [1, 2, 3]} in suggestions(read, prices.to_csv())
    returns = log_returns(read(prices.to_csv(), header=[1, 2, 3]))
    assert list(returns) == [f"Close {ticker}" for ticker in tickers]
    assert list(returns.index) == list(days[1:])
    np.testing.assert_allclose(returns, np.log(2))


@pytest.mark.parametrize(
    ("content", "options", "names"),
    [
        ("1,2,3\n", {"header": False}, ["x1", "x2", "x3"]),
        ("1,2,3\n", {"names": ["a", "b", "c"]}, ["a", "b", "c"]),
        ("x,x,\n1,2,3\n", {"header": 1, "names": ["a", "b", "c"]}, ["a", "b", "c"]),
        ("a,b,c\ncm,kg,s\n1,2,3\n4\n", {"skip": [2, 4]}, ["a", "b", "c"]),
        ("id,May,\n,low,high\n1,2,3\n", {"header": [1, 2]}, ["id", "May low", "May high"]),
    ],
)
def test_header_names_and_skip(read, content, options, names):
    assert_frame_equal(read(content, **options), pd.DataFrame([[1, 2, 3]], columns=names))


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1250", "Małgorzata Dąbrowska"),
        ("cp1250", "Černý"),
        ("cp1252", "Íñigo Ibáñez"),
        ("cp1251", "Ольга Смирнова"),
        ("cp1253", "Γιώργος"),
        ("mac_roman", "José, Muñoz"),
    ],
)
def test_other_code_pages(read, encoding, name):
    assert read(f"id;name\n1;{name}\n".encode(encoding)).name.tolist() == [name]


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "año"), ("cp1252", "Größe"), ("cp1251", "продажи")]
)
def test_one_accented_name_above_many_numbers(read, encoding, name):
    numbers = np.random.default_rng(0).normal(size=(200, 2)).round(2)
    table = pd.DataFrame(numbers, columns=[name, "x"])
    assert_frame_equal(read(table.to_csv(index=False).encode(encoding)), table)


def test_vietnamese_runs_of_accents_are_not_taken_for_another_code_page(tmp_path):
    path = tmp_path / "names.csv"
    path.write_text("id;tên\n1;Đươ\u0300ng Văn Đươ\u0323c\n", "cp1258")
    assert read_table(path)["tên"].tolist() == ["Đường Văn Được"]
