"""Files as programs and people write them. In the cases below, | ends a line."""

import gzip
import io
import json
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
import pytest
from workbooks import ods, xlsx

from puzzlecore.ranking import Matrix

SAMPLES = Path(__file__).parent / "ranking-files"
CASES = json.loads((SAMPLES / "cases.json").read_text("utf-8"))
SQUARE = {"A B": 3, "B A": 1, "B C": 2, "C A": 4}
BARE = {"0 1": 3, "1 0": 1, "1 2": 2, "2 0": 4}
WINS = {"A B": 2, "C A": 1}
VOTES = {"A B": 1, "B A": 2, "A C": 2, "C A": 1, "B C": 2, "C B": 1}  # ABC, BAC and CBA.
MATRIX, EDGES, RESULTS, BALLOTS = (
    {"form": form} for form in ("matrix", "edges", "results", "ballots")
)
RANKS, SCORES = {"cells": "ranks"}, {"cells": "scores"}
NAMES = "# ALTERNATIVE NAME 1: A|# ALTERNATIVE NAME 2: B|# ALTERNATIVE NAME 3: C|"


def pairs(matrix):
    cells = np.ndenumerate(matrix.values)
    return {f"{matrix.labels[a]} {matrix.labels[b]}": value for (a, b), value in cells if value}


@pytest.fixture
def read(tmp_path):
    """Gives the matrix, and the warnings as one text."""

    def read(content, name="data.txt", **options):
        path = tmp_path / name
        is_text = isinstance(content, str)
        path.write_bytes(content.replace("|", "\n").encode() + b"\n" if is_text else content)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            matrix = Matrix.read(path, **options)
        assert all(each.filename == __file__ for each in caught)
        assert all(str(each.message) in matrix.notes for each in caught)
        return matrix, " ".join(str(each.message) for each in caught)

    return read


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_sample_gives_its_matrix_or_its_error(case):
    path, options = SAMPLES / case["file"], case.get("options", {})
    if "error" in case:
        with pytest.raises(ValueError, match=case["error"] or "--form"):
            Matrix.read(path, **options)
        return
    matrix = Matrix.read(path, **options)
    assert sorted(matrix.labels) == sorted(case["labels"])
    assert pairs(matrix) == pairs(Matrix(case["pairs"]))


CLEAN = {
    "pandas": (",A,B,C|A,0,3,0|B,1,0,2|C,4,0,0", {}, SQUARE),
    "pandas with floats": (",A,B,C|A,,3.0,0.0|B,1.0,NaN,2.0|C,4.0,0.0,", {}, SQUARE),
    "pandas with no index": ("A,B,C|0,3,0|1,0,2|4,0,0", {}, SQUARE),
    "pandas with no names": (",0,1,2|0,0,3,0|1,1,0,2|2,4,0,0", {}, BARE),
    "pandas with neither": ("0,1,2|0,3,0|1,0,2|4,0,0", {}, BARE),
    "pandas with a plain index": (",A,B,C|0,0,3,0|1,1,0,2|2,4,0,0", {}, SQUARE),
    "a printed crosstab": ("loser A B C|winner|A 0 3 0|B 1 0 2|C 4 0 0", {}, SQUARE),
    "margins": ("w,A,B,C,All|A,0,3,0,3|B,1,0,2,3|C,4,0,0,4|All,5,3,2,10", {}, SQUARE),
    "R's csv": ('"","A","B","C"|"A",NA,3,0|"B",1,NA,2|"C",4,0,NA', {}, SQUARE),
    "R's table": ('"A" "B" "C"|"A" 0 3 0|"B" 1 0 2|"C" 4 0 0', {}, SQUARE),
    "R's names": (',A.1,B|"A 1",0,3|B,1,0', {}, {"A 1 B": 3, "B A 1": 1}),
    "R with no names": (",V1,V2|1,0,3|2,1,0", {}, {"1 2": 3, "2 1": 1}),
    "savetxt": ("# wins|0.0e+00 3.0e+00 0.0e+00|1.0e+00 0 2.0e+00|4.0e+00 0 0", {}, BARE),
    "a header in capitals": (",A,B|a,0,3|b,1,0", {}, {"a b": 3, "b a": 1}),
    "names last": ("Ash,Elm,tree|0,3,Ash|1,0,Elm", {}, {"Ash Elm": 3, "Elm Ash": 1}),
    "remarks": ("tree,Ash,Elm,Why|Ash,0,3,tall|Elm,1,0,", {}, {"Ash Elm": 3, "Elm Ash": 1}),
    "names that end in numbers": (",P 1,P 2|P 1,0,3|P 2,1,0", {}, {"P 1 P 2": 3, "P 2 P 1": 1}),
    "names beside only": ("A,0,3,0|B,1,0,2|C,4,0,0", {}, SQUARE),
    "numbered columns": ("Player,1,2,3|A,x,3,0|B,1,x,2|C,4,0,x", {}, SQUARE),
    "a column of totals": (",A,B,C,Total|A,0,3,0,3|B,1,0,2,3|C,4,0,0,4", {}, SQUARE),
    "unlike totals": (",A,B,C,Total out|A,0,3,0,3|B,1,0,2,3|C,4,0,0,4|Sum,5,3,2,10", {}, SQUARE),
    "totals first": (",Total,A,B,C|Total,10,5,3,2|A,3,0,3,0|B,3,1,0,2|C,4,4,0,0", {}, SQUARE),
    "a team called All": (",A,All|A,0,1|All,2,0", {"totals": False}, {"A All": 1, "All A": 2}),
    "points beside": (",A,B,C,Pts|A,,3,0,9|B,1,,2,9|C,4,0,,9", {"usecols": [1, 2, 3, 4]}, SQUARE),
    "a blank last diagonal": (",A,B,C|A,,3,-|B,1,,2|C,4,", {}, SQUARE),
    "numbers for labels": ("id,20,10|10,3,0|20,0,1", {}, {"10 20": 3, "20 10": 1}),
    "dashes on a bare diagonal": ("- 3 0|1 - 2|4 0 -", {}, BARE),
    "decimal commas": (";A;B|A;0;0,5|B;1.200,25;0", {}, {"A B": 0.5, "B A": 1200.25}),
    "halves and shares": (",A,B|A,X,1½|B,55%,X", {}, {"A B": 1.5, "B A": 0.55}),
    "away from the corner": (",,,,|,,A,B,C|,A,0,3,0|,B,1,0,2|,C,4,0,0|,,,,", {}, SQUARE),
    "names like a header's": (",from,to|from,0,1|to,0,0", {}, {"from to": 1}),
    "LOLIB": ("3|0 3 0|1 0 2|4 0 0", {}, BARE),
    "LOLIB on one line": ("3 0 3 0 1 0 2 4 0 0", {}, BARE),
    "LOLIB in a column": ("3|0|3|0|1|0|2|4|0|0", {}, BARE),
    "LOLIB under a year": ("1984|3|9 3 0 1|9 2 4 0 9", {}, BARE),
    "LOLIB under prose": ("Table 2, revised; 3 sectors||3|9 3 0 1|9 2 4 0 9", {}, BARE),
    "LOLIB with no rows": ("0", {}, {}),
    "LOLIB with one": ("1|5", {}, {}),
    "edges by name": ("Loser,Date,Winner|B,1/2/2031,A|A,2/2/2031,C|B,3/2/2031,A", {}, WINS),
    "Gephi": ("Source,Target,Type,Id,Weight|A,B,Directed,0,2.0|C,A,Directed,1,1.0", {}, WINS),
    "edges with an index": (",from,to,flow|0,A,B,2|1,C,A,1", {}, WINS),
    "edges from R's table": ('"from" "to"|"1" "A" "B"|"2" "C" "A"|"3" "A" "B"', {}, WINS),
    "a year is no weight": ("winner,loser,year|A,B,2030|C,A,2030|A,B,2031", {}, WINS),
    "tennis": (
        "winner_id,winner_name,winner_age,loser_id,loser_name,score|"
        "1,A,30,2,B,6-4 6-2|3,C,21,1,A,6-0 6-1|1,A,30,2,B,7-5",
        {},
        WINS,
    ),
    "NetworkX": ("A B {'weight': np.float64(2.0), 'kind': 'x, y'}|C A {}", {}, WINS),
    "NetworkX with weights": ("A B 2.0|C A 1.0", EDGES, WINS),
    "SNAP": ("# FromNodeId\tToNodeId|0\t1|1\t2", EDGES, {"0 1": 1, "1 2": 1}),
    "arrows": ("1 -> 2|2 -> 3", EDGES, {"1 2": 1, "2 3": 1}),
    "typed edges": ("Old Tom, New Ann|New Ann, C", EDGES, {"Old Tom New Ann": 1, "New Ann C": 1}),
    "an unknown header": ("citing,cited,times|A,B,2|C,A,1", EDGES, WINS),
    "spaces of two kinds": ("from,to|A a,B|A\xa0a,B", {}, {"A a B": 2}),
    "edges reversed": ("from,to|B,A|A,C|B,A", {"usecols": ["to", "from"]}, WINS),
    "files joined": ("from,to|A,B|from,to|C,A|A,B", {}, WINS),
    "a # within a line": ("from,to|# C,A|A,#1|C#,A", {}, {"A #1": 1, "C# A": 1}),
    "accents saved two ways": ("from,to|é,A|e\u0301,A", {}, {"é A": 2}),
    "football-data": (
        "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,FTR,HTHG,HTAG,B365H|"
        "E0,11/08/2031,20:00,A,B,2,1,H,0,1,1.5|E0,12/08/2031,15:00,A,C,0,1,A,0,0,2.25|"
        "E0,19/08/2031,15:00,B,A,9,10,A,1,0,3|E0,20/08/2031,15:00,B,C,1,1,D,1,0,3|,,,,,,,,,,",
        {},
        WINS,
    ),
    "fixtures to come": (
        "date,home_team,away_team,home_score,away_score|,A,B,1,0|,B,A,0,2|,C,A,1,0|,B,C,NA,NA",
        {},
        WINS,
    ),
    "one cell of scores": ("Round,Team 1,FT,Team 2|1,A,2-1,B|2,A,0–1,C|3,B,0:3,A|4,B,,C", {}, WINS),
    "chess": ("White,Black,Result|A,B,1-0|B,A,0-1|C,A,1-0|B,C,1/2-1/2", {}, WINS),
    "scores between": ("A,2,1,B|A,0,1,C|B,0,3,A", RESULTS, WINS),
    "scores by their names": ("1/2/31,A,2,B,1|2/2/31,A,0,C,1|3/2/31,B,0,A,3", RESULTS, WINS),
    "another language": ("Heim;Gast;Tore;Tore|A;B;2;1|A;C;0;1|B;A;0;3", RESULTS, WINS),
    "numbered teams": ("1 2 3 0|2 3 1 1", RESULTS, {"1 2": 1}),
    "picked results": (
        "x,p,q,r,s|9,2,1,A,B|9,0,1,A,C|9,0,3,B,A",
        RESULTS | {"usecols": ["r", "s", "p", "q"]},
        WINS,
    ),
    "choices": ("A,B,C|B,A,C|C,B,A", BALLOTS, VOTES),
    "names like ranks": ("49ers,76ers|49ers,76ers", BALLOTS, {"49ers 76ers": 2}),
    "mostly one choice": ("A|B\tA|A", BALLOTS | {"unlisted": "last"}, {"A B": 2, "B A": 1}),
    "typed choices": ("A, B, C|B, A, C|C, B, A", BALLOTS, VOTES),
    "a form's choices": (
        "Timestamp,Email Address,Second choice,First choice,Third choice,Why?|"
        "1/2/31,a@x,B,A,C,|1/2/31,b@x,A,B,C,Why not|1/2/31,c@x,B,C,A,",
        {},
        VOTES,
    ),
    "a form's grid of choices": ("Q [1st],Q [2nd],Q [3rd]|A,B,C|B,A,C|C,B,A", {}, VOTES),
    "a form's grid of ranks": (
        "Timestamp,A,B,C|1/2/31,1st choice,2nd choice,3rd choice|"
        "1/2/31,2nd choice,1st choice,3rd choice|1/2/31,3rd choice,2nd choice,1st choice",
        {},
        VOTES,
    ),
    "choices in one cell": ("ID,Name,Rank them|1,x,A;B;C;|2,y,B;A;C;|3,z,C;B;A;", BALLOTS, VOTES),
    "counted choices": ("count,1st,2nd|2,A,B|1,B,A", {}, {"A B": 2, "B A": 1}),
    "a column of counts": ("2,A,B|1,B,A", {"weight_column": 1}, {"A B": 2, "B A": 1}),
    "lines with signs": ("A > B > C|B>A>C|C > B > A", {}, VOTES),
    "counts and ties": ("2: A > B = C|1: C = B = A", {}, {"A B": 2, "A C": 2}),
    "short ballots": ("A|B,A|A,B", BALLOTS | {"unlisted": "last"}, {"A B": 2, "B A": 1}),
    "a cast vote record": (
        "rank1,rank2,rank3|A,skipped,B|overvote,B,A",
        {"unlisted": "ignored"},
        {"A B": 1, "B A": 1},
    ),
    "ranks": ("Voter,A,B,C,Why|1,1,2,3,so|2,2,1,3,|3,3,2,1,", RANKS, VOTES),
    "ranks from 0": ("A,B,C|0,1,2|1,0,2|2,1,0", RANKS, VOTES),
    "explained ranks": ("A,B,C|1 (best),2,3 - worst|2,1 (best),3|3,2,1", RANKS, VOTES),
    "scores": ('Judge,A,B,C|Ann,9.5,9,0|Bo,2,10,-1|Cy,1,2,"5 stars"', SCORES, VOTES),
    "no score": ("A,B,C|1,NA,0|,2,1", SCORES | {"unlisted": "ignored"}, {"A C": 1, "B C": 1}),
    "PrefLib": (f"# DATA TYPE: soc|{NAMES}1: 1,2,3|1: 2, 1, 3|1: 3,2,1", {}, VOTES),
    "PrefLib before 2022": (
        "3|1,A |2,B |3,C |3,3,3|1,1,2,3|1,2,1,3|1,3,2,1",
        {"name": "a.soc"},
        VOTES,
    ),
}


@pytest.mark.parametrize("case", CLEAN)
def test_an_ordinary_file_is_read_with_no_warning(case, read):
    text, options, expected = CLEAN[case]
    matrix, warned = read(text, **options)
    assert (pairs(matrix), warned) == (expected, "")
    assert all(type(label) is str for label in matrix.labels)


DOUBTFUL = {
    "a title": ("League table 2031||,A,B,C|A,0,3,0|B,1,0,2|C,4,0,0", {}, SQUARE, "title"),
    "a pivot table": (
        "Sum of wins,Column Labels,,,|Row Labels,A,B,C,Grand Total|A,,3,,3|B,1,,2,3|C,4,,,4|"
        "Grand Total,5,3,2,10",
        {},
        SQUARE,
        "title",
    ),
    "a source": (",A,B,C|A,0,3,0|B,1,0,2|C,4,0,0|Source: us,,,", {}, SQUARE, "footer"),
    "Summe": (",A,B,C,Summe|A,0,3,0,3|B,1,0,2,3|C,4,0,0,4|Summe,5,3,2,10", {}, SQUARE, "totals"),
    "bare totals": ("0 3 0 3|1 0 2 3|4 0 0 4|5 3 2 10", {}, BARE, "--no-totals"),
    "numbers that match": (",1,2|1,,3|2,1,", {}, {"1 2": 3, "2 1": 1}, "--no-header"),
    "a title above edges": ("Games,2031|winner,loser|A,B|C,A|A,B", {}, WINS, "title"),
    "a total below edges": ("from,to,n|A,B,2|C,A,1|Total,,3", {}, WINS, "footer"),
    "a weight left out": ("A B 2|C A", EDGES, WINS, "count 1"),
    "a blank among zeros": (",A,B,C|A,0,3,|B,1,0,2|C,4,0,0", {}, SQUARE, "blank"),
    "look-alikes": ("from,to|Ash,ASH.", {}, {"Ash ASH.": 1}, "two labels"),
    "a likely header": ("task,needs|A,B|C,A|A,B", EDGES, WINS, "--no-header"),
    "a likely edge": ("A B|C D", EDGES, {"A B": 1, "C D": 1}, "--header"),
    "a header above choices": ("Gold,Silver,Bronze|A,B,C|B,A,C|C,B,A", BALLOTS, VOTES, "header"),
    "a title above choices": ("Our vote|A,B,C|B,A,C|C,B,A", BALLOTS, VOTES, "title"),
    "an average": ("Name,A,B,C|x,3,2,1|y,2,3,1|z,1,2,3|Mean,2,2.3,1.7", SCORES, VOTES, "footer"),
}


@pytest.mark.parametrize("case", DOUBTFUL)
def test_a_doubt_about_one_row_is_a_warning(case, read):
    text, options, expected, warning = DOUBTFUL[case]
    matrix, warned = read(text, **options)
    assert pairs(matrix) == expected
    assert warning in warned


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no rows"),
        ("winner,loser", {}, "nothing to rank"),
        ("A,B|B,C|C,A", {}, "--form"),
        ("A,B,2|B,C,1|C,A,1", {}, "--form"),
        ("1 2|2 3|3 1|1 3|3 2|4 1", {}, "--form"),
        ("1 2 5|2 3 1|3 1 2", {}, "--form edges"),
        ("1,2,3,4|2,1,3,4|4,3,2,1|1,2,4,3", {}, "--form ballots"),
        ("A,B,C|5,3,1|4,4,0|1,2,5", {}, "--form ballots"),
        ("Voter,A,B|Ann,1,2|Bo,2,1", {}, "--form"),
        (",A,B|A,0,1|C,1,0", {}, "row 'C' has no column"),
        (",A,B,C|A,0,1,1|B,1,0,1", {}, "column 'C' has no row"),
        (",A,A|A,0,1|A,1,0", {}, "'A' comes twice"),
        (",A,B|A,0,nan|B,1,0", {}, "line 2, column 3: 'nan'"),
        (",A,B|A,0,1|B,inf,0", {}, "line 3, column 2: 'inf'"),
        (",A,B|A,0,1e999|B,1,0", {}, r"\['A', 'B'\] must be a finite"),
        (",A,B|A,0,9007199254740993|B,1,0", {}, r"\['A', 'B'\].*too large"),
        (",A,B|A,0,1.200|B,17,0", {}, "--decimal"),
        (",A,B,C|A,0,1|B,1,0,2|C,1,1,0", {}, "line 2.*3 cells"),
        (",A,B,Total|A,0,1,7|B,2,0,7|Total,7,7,7", {}, "--no-totals"),
        (",A,B,C|A,1,0,1|B,1,0,1|C,0,0,0", {}, "--no-totals"),
        ("Price,Time,Size|1,2,3|2,1,3|2,2,1", SCORES, "'Time' may be one of the candidates"),
        ("Price,Size,Weight|1,2,2|2,1,1", SCORES, "'Weight' may be one of the candidates"),
        ("Player,1,2|B,1,x|A,x,3", {}, "row 'B' has no column"),
        ("0,1,|1,0,2|1,1,0", {}, "blank"),
        ("3|0 1 2|3 0 4|5 6", {}, "calls for 9 .* there are 8"),
        ("2|0 1|2 0|5", {}, "there are more"),
        ("2|0 1|x 0", {}, r"'x' in the cell \[1, 0\]"),
        ("5001|0 1 2", {}, "at most 5,000"),
        ("source,target,type,flow|A,B,x,2", {}, "--usecols 1,2,4"),
        ("from,to|A,B|C,|B,C", {}, "line 3.*two names"),
        ("from,to,weight|A,B,two", {}, "'two' under 'weight'"),
        ("from,to|Lee, Ann,B|B,C", {}, "line 2"),
        ("Old Tom Ann|Ann Bo", EDGES, "--separator"),
        ("A,B,C|B,A,C", EDGES, "--form"),
        ("A B {'weight': 'x'}", {}, "attributes"),
        ("winner,loser,winner_pts,loser_pts|A,B,2,1|B,C,1,1", {}, "line 3.*--form edges"),
        ("A,B,1,0|B,C,2,", RESULTS, "line 2"),
        ("A,B,1|B,C,2", RESULTS, "not two scores"),
        ("x,y,a,b,c|A,B,1,0,5|B,C,2,2,5", RESULTS, "--usecols"),
        ("A,B|A", BALLOTS, "line 2 leaves out 'B'.*--unlisted"),
        ("A,B,A|B,A,C", BALLOTS, "line 1: 'A' is on the ballot twice"),
        ("Ann,A,B|Bo,B,A|Cy,A,B", BALLOTS | {"unlisted": "last"}, "column 1 .*--usecols"),
        ("2,A,B|2,B,A", BALLOTS, "--weight-column"),
        ("A,B=C|B,A,C", BALLOTS | {"unlisted": "last"}, "several labels"),
        ("Choice 1,Choice 2|1,2|2,1", {}, "--cells"),
        ("X [1st],X [2nd],Y [1st],Y [2nd]|A,B,C,D|B,A,D,C", {}, "several rankings"),
        ("A,B,C|1,0,0|2,1,0", RANKS, "below 1"),
        ("Age,A,B|34,1,2|51,2,1", RANKS, "'Age' has the rank 34"),
        ("Juror,A,B|1,5,4|2,5,3|3,1,2|4,1,1|5,0,1", SCORES, "number the voters"),
        ("A,B|1st,2nd|2nd,1st", SCORES, "--cells ranks"),
        (f"{NAMES}1: 1,2,4", {}, "line 4: no alternative has the number '4'"),
        (f"{NAMES}1: 1,{{2,3", {}, "line 4: a brace"),
        (f"{NAMES}one: 1,2,3", {}, "line 4 is not a vote"),
        (f"# NUMBER VOTERS: 9|{NAMES}1: 1,2,3", {}, "cut short"),
        (f"# NUMBER ALTERNATIVES: 4|{NAMES}1: 1,2,3", {}, "names 3"),
        (f"# DATA TYPE: cat|{NAMES}1: 1,2,3", {}, "'cat' is not read"),
        (f"{NAMES}1: 1,2,3", EDGES, "PrefLib"),
        ("# NUMBER ALTERNATIVES: 999999999|1: 1", {}, "at most 5,000"),
        ("%%MatrixMarket matrix coordinate real general|2 2 1|1 2 5", EDGES, "Matrix Market"),
        ("digraph {|a -> b|}", EDGES, "Graphviz"),
        ("from,to|A,B", {"usecols": ["from", "too"]}, "no column is called 'too'"),
        ("from,to|A,B", {"usecols": [1, "from"]}, "twice"),
        ("from,to|A,B", {"form": "graph"}, "form must be one of"),
        ("from,to|A,B", EDGES | RANKS, "--cells is for --form ballots"),
        ("from,to|A,B", {"usecols": [0, 1]}, "at least 1"),
        (b"from,to\n\xe9,B\n", {"encoding": "utf-8"}, "damaged"),
    ],
)
def test_a_file_with_no_reading_or_two_is_refused(text, options, message, read):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


@pytest.mark.parametrize(("name", "workbook"), [("a.xlsx", xlsx), ("a.ods", ods)])
@pytest.mark.measures_memory
def test_a_spreadsheets_numbers_need_no_decimal_mark(name, workbook, read):
    matrix, _ = read(workbook([["", 7, "B"], [7, "-", 1.125], ["B", 3, "-"]]), name)
    assert pairs(matrix) == {"7 B": 1.125, "B 7": 3}


def test_open_and_compressed_files_are_read(read):
    text = "winner,loser\nA,B\nC,A\nA,B\n"
    assert pairs(Matrix.read(io.StringIO(text))) == WINS
    assert pairs(read(gzip.compress(text.encode()), "games.csv.gz")[0]) == WINS


def test_a_label_that_no_one_ranked_or_beat_is_kept(read):
    assert read("A,B,C|1,2,|2,1,", unlisted="ignored", **RANKS)[0].labels == ("A", "B", "C")
    assert read("A,B,1,1|B,C,,", **RESULTS)[0].labels == ("A", "B", "C")


def test_decimals_in_a_file_add_up_exactly(read):
    assert read("from,to,weight|A,B,0.1|A,B,0.2")[0].score(["A", "B"]) == 0.3


@pytest.mark.measures_memory
@pytest.mark.parametrize("head", ["{n}", "", ",{names}"], ids=["LOLIB", "bare", "labelled"])
def test_a_square_past_the_sample_takes_memory_as_its_cells_do(head, read):
    n = 300
    cells = np.random.default_rng(0).integers(-500, 5000, (n, n)) / 4
    side = [f"{n - row}," if "names" in head else "" for row in range(n)]
    mark = "," if "names" in head else " "
    lines = [side[row] + mark.join(map(str, cells[row])) for row in range(n)]
    text = "|".join([head.format(n=n, names="".join(side)[:-1]), *lines])
    tracemalloc.start()
    try:
        matrix, _ = read(text)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert np.array_equal(matrix.values, Matrix(cells).values)
    assert peak < 20e6 + 5 * cells.nbytes
