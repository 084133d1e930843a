//! A run over many problems, from finding them to saving the reports.

use std::ops::ControlFlow;

use nestrel::Result;

use super::Arguments;
use super::job::{Finding, Reply, Task};
use super::pool::Pool;
use super::report::{FORMATS, Mark, Report};
use crate::console::{Status, Stdout, fail};
use crate::inputs::{Input, Wanted};
use crate::output::{Filed, Filing, Inputs};
use crate::problem::{is_problem_file, is_standard_input, misuse};
use crate::{machine, progress};

const CERTIFICATES: Filing = Filing { flag: "--certificates", noun: "certificate", extension: "json" };

const PROBLEMS: Wanted = Wanted {
    is_input: is_problem_file,
    description: ".trs, .srs, .ptrs, .ctrs, .lctrs, .itrs, .koat, .smt2, .ari, .xml or .pl",
    companions: &[],
    except: &[],
    follows_links: true,
};

struct Batch<'a> {
    report: Report<'a>,
    certificates: Option<Filed>,
    out: &'a mut Stdout,
    /// The rows before this one are in the table. It is `None` once stdout has failed.
    printed: Option<usize>,
    status: Status,
}

pub(super) fn run(arguments: &Arguments, out: &mut Stdout) -> Result<Status> {
    let Arguments { paths, search, records, question } = arguments;
    if let Some(flag) = search.flag_for_one_problem() {
        return Err(misuse(format!(
            "{flag} is for a single problem; a table of problems takes --report FILE and --certificates FOLDER"
        )));
    }
    if paths.iter().any(|path| is_standard_input(path)) {
        return Err(misuse("standard input is for a single problem, and a table of problems takes files"));
    }
    let inputs = PROBLEMS.find(paths);
    if inputs.is_empty() {
        return Err(misuse(format!("no {} file was found", PROBLEMS.description)));
    }
    let task = Task { question: question.clone(), effort: search.effort.clone() };
    let pool = Pool::new(&task, search.jobs.unwrap_or_else(machine::cores))?;
    let problems = Inputs::from_iter(inputs.iter().map(|input| &input.path));
    let ((reports, certificates), _older) = problems.claim(|outputs| {
        let certificates = records
            .certificates
            .as_ref()
            .map(|folder| Filed::claim(&CERTIFICATES, folder, &inputs, outputs))
            .transpose()?;
        Ok((outputs.reports(&records.report, FORMATS)?, certificates))
    })?;
    let report = Report::new(&task, &inputs);
    let mut batch = Batch { report, certificates, out, printed: Some(0), status: Status::Done };

    let ending = batch.decide(&inputs, pool, records.are_kept());
    progress::clear();
    // The files come first, since the terminal may be gone. No failure keeps the others from being written.
    for (file, format) in reports {
        batch.heed(file.save(&batch.report.render(format)));
    }
    batch.print_rows(inputs.len());
    batch.print(&batch.report.totals());
    batch.heed(ending);
    Ok(batch.status.max(if batch.report.count(Mark::Error) > 0 { Status::BadInput } else { Status::Done }))
}

impl Batch<'_> {
    /// Without stdout, the run goes on only if it has files to write.
    fn decide(&mut self, inputs: &[Input], pool: Pool, keeps_records: bool) -> Result<()> {
        let mut readable = Vec::new();
        for (row, Input { path, fault }) in inputs.iter().enumerate() {
            match fault {
                Some(fault) => self.report.rows[row].finding = Finding::of_error(fault, path),
                None => readable.push((row, path.as_path())),
            }
        }
        self.show();
        pool.run(readable, |row, reply| {
            progress::clear();
            self.record(row, reply);
            self.show();
            if self.printed.is_some() || keeps_records {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })
    }

    fn record(&mut self, row: usize, Reply { finding, certificate }: Reply) {
        self.report.rows[row].finding = finding;
        if let (Some(certificates), Some(text)) = (&self.certificates, certificate) {
            let file = certificates.get(row).expect("a row that was read has its file");
            let saved = file.save(&text).map(|()| file.path());
            let noted =
                saved.map(|path| self.report.rows[row].certificate = Some(path.display().to_string()));
            self.heed(noted);
        }
    }

    /// A row waits for those before it, so the table's order does not depend on timing.
    fn show(&mut self) {
        let total = self.report.rows.len();
        let first_open = self.report.rows.iter().position(|row| row.finding.verdict == Mark::Unfinished);
        self.print_rows(first_open.unwrap_or(total));
        progress::show(total - self.report.count(Mark::Unfinished), total, "done");
    }

    fn print_rows(&mut self, end: usize) {
        if let Some(start) = self.printed {
            self.printed = Some(end);
            self.print(&self.report.table(start..end));
        }
    }

    fn print(&mut self, text: &str) {
        if self.printed.is_some()
            && let Err(error) = self.out.print(text)
        {
            (self.printed, self.status) = (None, self.status.max(self.out.fail(&error)));
        }
    }

    fn heed(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.status = self.status.max(fail(&error));
        }
    }
}
