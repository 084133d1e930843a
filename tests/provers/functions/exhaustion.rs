//! Programs whose inputs bound their loops, each beside a near miss that the exhaustion must refuse.

use nestrel::Context;
use nestrel::c::{IntegerModel, Problem, Question};
use nestrel::proof::Verdict;

use crate::functions::simulation::{DIFFERING, WAIVING};
use crate::functions::support::{assert_each, both, options, question};
use crate::proving::answers::checked;

fn is_exhausted(problem: &Problem) -> bool {
    let mut options = options(Verdict::Maybe);
    (options.only, options.work_limit) = (vec!["entry".into(), "exhaustion".into()], Some(5_000_000));
    let outcome = checked(problem.prove(&options, &Context::new()).unwrap());
    outcome.certificate().is_some_and(|certificate| certificate.contains("\"exhausts\""))
}

fn reading(description: &str) -> Question {
    let mut question = Question::new("");
    question.input = Some(description.into());
    question
}

/// Each case is a pair that is proved, and a change after which tests find a difference.
fn assert_near_misses(question: &Question, frame: &str, cases: &[(&str, &str, &str)]) {
    assert_each(cases, |(text, old, new)| {
        assert_eq!(text.matches(old).count(), 1);
        assert!(is_exhausted(&both(question, &frame.replace('…', text))));
        let wrong = both(question, &frame.replace('…', &text.replace(old, new)));
        assert!(!is_exhausted(&wrong));
        assert_eq!(wrong.prove(&options(Verdict::No), &Context::new()).unwrap().verdict(), Verdict::No);
    });
}

#[test]
fn data_may_be_taken_in_any_order_and_number_of_passes() {
    assert_near_misses(
        &reading("int n: 0 < n <= 6; int v[n]: 0 <= v <= 4"),
        "#define EACH for (i = 0; i < n; i++)\n#define READ(x) scanf(\"%d\", &x)
         int main(void) { int n, i, x, s = 0, v[6]; READ(n); … printf(\"%d\", s); }",
        &[
            ("«EACH { READ(x); if (x > 2) s += x; }¦EACH READ(v[i]); while (i--) if (v[i] >= 3) s += v[i];»", ">= 3", "> 3"),
            ("EACH READ(v[i]); «EACH if (v[i] > s) s = v[i];¦x = 0; EACH if (v[i] >= v[x]) x = i; s = v[x];»", "s = v[x]", "s = x"),
            (
                "«int c[5] = {0}; EACH { READ(x); c[x]++; } s = c[1] - c[4];¦EACH { READ(x); s += (x == 1) - (x > 3); }»",
                "x > 3",
                "x > 2",
            ),
            (
                "«EACH { READ(x); s += x; }¦int *p = malloc(n * sizeof *p); EACH READ(p[i]); EACH s += p[i]; free(p);»",
                "n * sizeof *p",
                "5 * sizeof *p",
            ),
            (
                "«EACH { READ(x); if (x & 1) puts(\"odd\"); else printf(\"%d,\", x); }¦
                 EACH READ(v[i]); EACH { if (!(v[i] % 2)) printf(\"%d,\", v[i]); if (v[i] % 2) puts(\"odd\"); }»",
                "if (v[i] % 2) puts",
                "if (v[i] == 1) puts",
            ),
            (
                "EACH READ(v[i]); «s = 9; for (i = n; i--;) if (!v[i]) s = i;¦
                 EACH if (!v[i]) { printf(\"%d\", i); return 0; } s = 9;»",
                "return 0",
                "exit(1)",
            ),
            ("«EACH { READ(x); s += x; }¦while (READ(x) == 1) s += x;»", "== 1", "== 1 && x"),
        ],
    );
}

#[test]
fn arguments_bound_loops_and_recursion() {
    assert_near_misses(
        &question("0 <= a && a <= 40 && 0 <= b && b < 30", IntegerModel::C),
        "int f(int a, int b) { int s = 0; … }",
        &[
            (
                "«return a < b ? 0 : (a - b) / 7;¦for (a -= b; a >= 7; a -= 7) s++; return s;»",
                "a >= 7",
                "a >= 7 && s < 4",
            ),
            (
                "«for (; a; a--) s += b; return s;¦return a ? b + f(a - 1, b) : 0;»",
                "a ? b",
                "a && a != 40 ? b",
            ),
            (
                "static const int t[] = {3, 1, 4}; return «t[a % 3]¦a % 3 == 1 ? 1 : 3 + a % 3 / 2»;",
                "3 + a",
                "4 - a",
            ),
            ("int t[3]; t[0] = t[2] = 1; return «1¦t[a % 2 * 2]»;", "% 2 * 2", "% 3"),
            ("int t; if (a > b) t = a; return «a > b ? t : 0¦b < a ? t : 0»;", "b < a", "b <= a"),
        ],
    );
}

#[test]
fn programs_that_differ_are_refused() {
    let own = [
        "int f(int x){int*p=malloc(4);*p=x;«¦free(p);»return *p;}",
        "int f(int x){int*p=malloc(8);free(p«¦+1»);return x;}",
        "int f(int x){int a[1];«¦free(a);»return x;}",
        "int f(int x){int*p,*q=0;for(int i=0;i<2;i++){p=malloc(4);*p=i;if(!i)q=p;}return «*q¦*p»;}",
        "int f(unsigned i){int a[4]={0};if(i>4)return 0;«¦a[i]=1;»return 0;}",
        "int f(unsigned i){int a[2];a[i&1]=1;return «1¦a[0]»;}",
        "int f(int x){static int last;int r=last;last=x;return «r¦0»;}",
        "void f(int x){if(x==12)printf(«\"%d\",x¦\"012\"»);}",
        "int f(int x,int y){return «x>y?x:y¦x>y+1L?x:y»;}",
    ];
    assert_each(&[&own[..], &DIFFERING].concat(), |text| {
        assert!(!is_exhausted(&both(&Question::new(""), text)))
    });
    assert_each(&WAIVING, |(edges, assumption, text)| {
        let mut asked = question(assumption, IntegerModel::C);
        asked.ignored = edges.parse().unwrap();
        assert!(!is_exhausted(&both(&asked, text)));
    });
}

/// Each value of `m` gives `n` another range, and the two `y` are equal whatever `n` is.
#[test]
fn a_case_is_not_split_by_the_ranges_of_another() {
    let text = "int f(int m, int n, int x) { int r = 7, t, y;
        «for (int i = 0; i < m; i++) r++; if (!m) return 0; t = x > n;¦if (m) return x; t = x > 20;»
        if (t) y = x; else y = x + t;
        «return y;¦for (int i = 0; i < y; i++) r++; return r;» }";
    let assumption = "0 <= m && m <= 1 && 10 * m <= n && n <= 10 * m + 1 && 0 <= x && x <= 50";
    assert!(!is_exhausted(&both(&question(assumption, IntegerModel::C), text)));
}

#[test]
fn an_index_with_very_many_cases_is_not_taken_apart() {
    let text = "int f(int n) { int a[4] = {1, 2, 3, 4}; long x = 0;
        for (int i = 0; i < 36; i++) x = n > i * 7 ? 3 * x + 1 : 2 * x;
        return x < 0 || x > 3 ? 0 : «a[x]¦a[x] + 0»; }";
    assert!(is_exhausted(&both(&Question::new(""), text)));
}

#[test]
fn a_description_gives_no_more_than_it_says() {
    let pairs = [
        ("long x", "long x; scanf(«\"%ld\", &x¦\"%d\", (x = 0, (int *)&x)»); printf(\"%ld\", x);"),
        ("int x: 0 <= x < 99", "int x; scanf(«\"%d\"¦\"%x\"», &x); printf(\"%d\", x);"),
        ("int x: x < 0 || x > 5", "int x; scanf(\"%d\", &x); putchar(«'0'¦'0' + (x == 6)»);"),
        (
            "int x: 0 <= x <= 9; int y: x <= y <= 9",
            "int x, y; scanf(\"%d%d\", &x, &y); putchar(«'1'¦'0' + (x < y)»);",
        ),
        ("int v[2]: sorted(v)", "int x, y; scanf(\"%d%d\", &x, &y); putchar(«'1'¦'0' + (x < y)»);"),
        ("int n: 0 <= n <= 2; int v[n]", "int x; scanf(\"%d\", &x); putchar(«'1'¦'0' + scanf(\"%d\", &x)»);"),
        ("int x: 0 <= x <= 9", "int x; scanf(\"%d\", &x); putchar(«'1'¦getchar() == EOF ? '1' : '0'»);"),
    ];
    assert_each(&pairs, |(description, body)| {
        assert!(!is_exhausted(&both(&reading(description), &format!("int main(void) {{ {body} }}"))));
    });
}
