//! Programs that run in step, each beside a near miss that the simulation must refuse.

use nestrel::Context;
use nestrel::c::{IntegerModel, Problem, Question};
use nestrel::proof::Verdict;

use crate::functions::support::{answered, assert_each, both, options, pair, question, sides};
use crate::proving::answers::checked;

fn simulated(problem: &Problem) -> Verdict {
    let mut options = options(Verdict::Maybe);
    (options.only, options.work_limit) = (vec!["entry".into(), "simulation".into()], Some(3_000_000));
    let outcome = checked(problem.prove(&options, &Context::new()).unwrap());
    let is_simulated =
        outcome.certificate().is_some_and(|certificate| certificate.contains("\"simulation\""));
    if is_simulated { outcome.verdict() } else { Verdict::Maybe }
}

/// Each case is a pair that is proved, and a change after which tests find a difference.
fn assert_near_misses(question: &Question, cases: &[(&str, &str, &str)]) {
    assert_each(cases, |(text, old, new)| {
        assert_eq!(text.matches(old).count(), 1);
        assert_eq!(simulated(&both(question, text)), Verdict::Yes);
        let wrong = both(question, &text.replace(old, new));
        assert_eq!(simulated(&wrong), Verdict::Maybe);
        assert_eq!(wrong.prove(&options(Verdict::No), &Context::new()).unwrap().verdict(), Verdict::No);
    });
}

#[test]
fn loops_go_round_together() {
    assert_near_misses(
        &Question::new("f"),
        &[
            (
                "double f(double *a, int n) { double s = 0;
                 «for (int i = 0; i < n; i++) s += a[i];¦int k = 0; while (k < n) { s = a[k] + s; ++k; }» return s; }",
                "a[k] + s",
                "a[k] - s",
            ),
            (
                "int f(char *s) { «int i = 0; while (s[i]) i++; return i & 1;¦
                 char *p = s; int odd = 0; for (; *p; p++) odd++; return odd & 1;» }",
                "*p; p++",
                "p[1]; p++",
            ),
            (
                "void f(int n) { «for (int i = 0; i < n; i++) printf(\"ab\");¦
                 for (; n > 0; n--) { putchar('a'); putchar('b'); }» }",
                "n > 0",
                "n >= 0",
            ),
            ("unsigned f(unsigned x) { «for (int i = 0; i < 3; i++) x *= x;¦x *= x; x *= x; x *= x;» return x; }", "< 3", "< 4"),
            // Only one of the two goes on for ever.
            ("int f(int x) { «¦while (x != x);» return x; }", "x != x", "x == 7"),
        ],
    );
}

#[test]
fn the_other_program_is_defined_wherever_the_reference_is() {
    assert_near_misses(
        &Question::new("f"),
        &[
            ("int f(int x, int y) { «return x + y;¦int s = y + x; return s;» }", "y + x;", "y + 1 + x - 1;"),
            ("int f(int *a) { «¦int t = a[0];» return a[0]; }", "t = a[0]", "t = a[1]"),
            ("int f(int x) { «return x;¦int t[2]; t[0] = x; return t[0];» }", "return t[0]", "return t[1]"),
            ("int f(int x, int y) { «¦int q = x / y;» return x % y; }", "x / y", "y / x"),
            (
                "int f(int *p) { «int x = *p; free(p);¦int x; x = *p; free(p);» return x; }",
                "; x = *p; free(p);»",
                "; free(p); x = *p;»",
            ),
        ],
    );
}

#[test]
fn all_that_can_be_seen_is_the_same() {
    assert_near_misses(
        &Question::new("f"),
        &[
            ("void f(int *a) { «a[0] = 1; a[1] = 2;¦a[1] = 2; a[0] = 1;» }", "¦a[1] = 2;", "¦a[1] = 3;"),
            ("void f(int *a, int *b) { «*a = 1; *b = 2;¦int t = 2; *a = 1; *b = t;» }", "*a = 1; *b = t;", "*b = t; *a = 1;"),
            ("int f(void) { static unsigned n; «return n++ & 1;¦n += 1; return (n - 1) & 1;» }", "n += 1; return (n - 1)", "return n"),
            ("void g(int); void f(int x) { «g(x); g(1);¦int y = x; g(y); g(1);» }", "g(y); g(1);", "g(1); g(y);"),
            ("int g; int f(int *a) { «*a = 1; g = 2; return g;¦*a = 1; g = 2; return 2;» }", "return 2", "return 3"),
            ("void f(int x) { if (x) exit(«1¦257»); }", "257", "256"),
            (
                "struct n { int key; struct n *next; };
                 int f(struct n *p) { «return p ? p->key ^ f(p->next) : 0;¦if (!p) return 0; return p->key ^ f(p->next);» }",
                "return 0;",
                "return 1;",
            ),
        ],
    );
}

/// Each pair differs on some input, by one condition of the step.
pub(super) const DIFFERING: [&str; 52] = [
    "int f(int x){return «x¦x+1-1»;}",
    "int f(int x,int y){if(!y)return 0;«¦int r=x%y;»return 0;}",
    "int f(int x){if(x<-9||x>9)return 0;return «x*2¦x<<1»;}",
    "unsigned f(unsigned x,int n){«¦unsigned y=x>>n;»return x;}",
    "int f(int x){return «x/2¦x>>1»;}",
    "int f(int x){return «x%2¦x&1»;}",
    "int f(int x){return «x%3==2¦(x+3L)%3==2»;}",
    "int f(unsigned x){return «x+1>x¦1»;}",
    "int f(double x,double y){return «x<y¦!(x>=y)»;}",
    "int f(double x){«¦int n=x;»return 0;}",
    "long f(«long¦int» x){return x;}",
    "«int¦unsigned» f(int x){return x;}",
    "int f(int c){int b;if(c)b=1;if(c>5)puts(\"\");«¦int z=b;»return c?b:0;}",
    "int f(int c,int d,int x){int t=0,b;if(c)b=x;if(d==1){b+=1;t=1;}else if(d==2){b+=2;t=2;}if(x==5){«¦int z=b;»return t;}return b;}",
    "int f(int*p,int*q){*p=1;*q=2;return «*p¦1»;}",
    "int f(int*p){*p=1;((char*)p)[1]=2;return «*p¦1»;}",
    "int f(int i){int a[2][2]={0};if(i<0||i>3)return 0;int*p=«(int*)a¦a[0]»;p[i]=1;return 0;}",
    "int f(void){char a[8]={0};«¦int x=*(int*)(a+1);»return 0;}",
    "int f(void){«char s[]¦char*s»=\"a\";s[0]=1;return 0;}",
    "int f(void){int*p;«int x=1;p=&x;¦{int x=1;p=&x;}»return *p;}",
    "int f(int*p){«¦int*q=p+1;»return 0;}",
    "int f(long n){char*p=malloc(n);return «p!=0¦1»;}",
    "int f(void){int a[2]«={1}¦;a[0]=1»;return a[1];}",
    "int f(long n){int*p=(int*)8;return «p+n==p¦n==0»;}",
    "int f(){«int a[2]={0}¦char a[8]={0}»;char u[8];memcpy(a,u,8);char c=((char*)a)[0];return 0;}",
    "struct S{int a;char c;};«void¦char» f(){struct S s;s.a=1;char c=s.c;«¦return c;»}",
    "int f(int c){int k=0,*old=0;L:;int x[1]={0};if(k==0){old=x;k=1;if(c>5){«if(c>6)*(int**)0=x;else *(int**)0=x;¦*(int**)0=x;»}goto L;}*old=«5¦6»;return x[0];}",
    "int f(int n){int a[2]={0};for(int i=0;i<n;i++)if(i==3)a[1]=«1¦2»;return a[1];}",
    "int f(int n){int s=0;for(int i=0;i<n;i++)s=«i¦i==200?0:i»;return s;}",
    "int f(int x){«while(x==3);¦»return 0;}",
    "void f(void){for(;;)«putchar(1)¦»;}",
    "int f(int n){return n<=0?«0¦n<0»:f(n-2);}",
    "static int h(int n,int s){static int g;if(s)g=«1¦2»;return n>0?h(n-1,0):g;}int f(int n){return n>0?h(n,1):0;}",
    "static int h(int n){static int g=«1¦2»;return n>0?h(n-1):g++;}int f(int n){return n>0?h(n):0;}",
    "static int h(int n){if(n>0){h(n-1);return 1;}}int f(int n){«¦int r=»h(n);return 0;}",
    "static int h(int x){return «x¦0»;}int(*f(void))(int){return h;}",
    "int f(void){static unsigned n;n++;return «0¦n==3»;}",
    "int f(void){int c=getchar();«¦getchar();»return c;}",
    "int g;void f(void){«g=1¦g=g»;}",
    "int g;int f(int*p){g=0;*p=1;return «g¦0»;}",
    "int g;int f(int*p){«g=0;return *p;¦int x=*p;g=0;return x;»}",
    "int g,*p;void f(void){«g=0;*p=1;¦*p=1;g=0;»}",
    "const char*f(void){return «\"ab\"¦\"ba\"»;}",
    "void u(void);void f(void){«putchar(1);u();¦u();putchar(1);»}",
    "void u(void);int f(int x){«u();return 1/x;¦int y=1/x;u();return y;»}",
    "void f(void){fputc(1,«stdout¦stderr»);}",
    "void f(int x){printf(«\"%d\"¦\"%2d\"»,x);}",
    "int main(){char c=0;scanf(«\"%c\"¦\" %c\"»,&c);putchar(c);}",
    "int main(){«¦scanf(\" \");»return feof(stdin);}",
    "int f(void){«return 0¦exit(0)»;}",
    "void __VERIFIER_assume(int);int f(int x){«return 1;¦__VERIFIER_assume(x>0);return x>0;»}",
    "int f(int*«¦restrict »p,int*q){*p=1;*q=2;return *p;}",
];

#[test]
fn programs_that_differ_are_refused() {
    assert_each(&DIFFERING, |text| assert_eq!(simulated(&both(&Question::new(""), text)), Verdict::Maybe));
}

/// Pairs that differ even with these edges waived, and under this assumption.
pub(super) const WAIVING: [(&str, &str, &str); 7] = [
    ("overflow", "", "int f(int x,int y){«¦int a=1/y,b=x+2147483647+(y==0);»return 0;}"),
    ("exit-status", "", "int main(){«exit(134)¦abort()»;}"),
    ("exit-status", "", "struct S{int a;char c;};int main(){struct S s;s.a=1;char c=s.c;return «0¦c»;}"),
    ("bad-input", "", "int main(){int x=0;if(scanf(\"%d\",&x)!=1)return «1¦2»;return 0;}"),
    ("null", "", "int f(int**p){return «*p!=0¦1»;}"),
    ("", "x>0", "int f(int x){return «1¦x>1»;}"),
    ("", "n>0", "int f(int n){return n==5?f(0):«1¦n>0»;}"),
];

#[test]
fn an_edge_or_an_assumption_waives_no_more_than_it_says() {
    assert_each(&WAIVING, |(edges, assumption, text)| {
        let mut asked = question(assumption, IntegerModel::C);
        asked.ignored = edges.parse().unwrap();
        assert_eq!(simulated(&both(&asked, text)), Verdict::Maybe);
    });
}

#[test]
fn a_function_of_the_library_must_have_its_own_prototype() {
    for text in [
        "«int f(int x) { return x; }¦double sqrt(int); int f(int x) { double d = sqrt(x); return x; }»",
        "int lround(double); int f(double x) { «return 1;¦long n = lround(x); return n <= 2147483647;» }",
    ] {
        let [reference, other] = sides(text);
        let remarks = answered(&pair(&reference, &other), Verdict::Maybe).remarks().join(" ");
        assert!(remarks.contains("another prototype"), "{remarks}");
    }
}
