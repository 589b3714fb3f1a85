//! `cargo xtask corpus` and `cargo xtask conform`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use savecheck_corpus::{Corpus, add, conform, coverage, judge, rescue, verify};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
struct Arguments {
    /// Use the corpus in this folder
    #[arg(long, global = true, hide = true)]
    corpus: Option<PathBuf>,
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Add and verify samples, and see what they cover
    #[command(subcommand)]
    Corpus(CorpusTask),
    /// Test another implementation with the conformance suite
    Conform(conform::Options),
}

#[derive(Subcommand)]
enum CorpusTask {
    /// Add saves as samples
    Add(add::Options),
    /// Verify the corpus, or a folder of your own saves
    Verify {
        /// Check and round-trip these saves, and keep their snapshots here
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
        #[command(flatten)]
        options: verify::Options,
    },
    /// List the rules, paths, lumps and versions with their samples
    Coverage,
    /// Score the verdicts on saves that the real engine has played
    Judge(judge::Options),
    /// Damage RSAV saves in the ordinary ways, and count what `repair` gets back
    Rescue(rescue::Options),
}

fn main() -> ExitCode {
    savecheck_corpus::exit_code(run(Arguments::parse()))
}

fn run(Arguments { corpus, task }: Arguments) -> Result<bool> {
    let corpus = || corpus.as_deref().map_or_else(Corpus::own, Corpus::open);
    match task {
        Task::Corpus(CorpusTask::Add(options)) => add::run(corpus()?, &options).map(|()| true),
        Task::Corpus(CorpusTask::Verify {
            folder: Some(folder),
            options,
        }) => verify::folder(&folder, &options),
        Task::Corpus(CorpusTask::Verify { .. }) => verify::corpus(&corpus()?),
        Task::Corpus(CorpusTask::Coverage) => coverage::print(&corpus()?),
        Task::Corpus(CorpusTask::Judge(options)) => judge::run(&options).map(|()| true),
        Task::Corpus(CorpusTask::Rescue(options)) => rescue::run(&options),
        Task::Conform(options) => conform::run(&conform::Source::Corpus(corpus()?), &options),
    }
}
