//! A *signal* is one measured reason to rank a file or a unit higher. A score is their weighted sum.
//!
//! Scores are fitted as log-odds among rivals, so [`softmax`] turns them into probabilities.

/// One signal's fitted weights. A query between short and long gets a blend of the two.
pub struct Weight {
    pub signal: &'static str,
    pub short: f32,
    pub long: f32,
}

pub const fn weight(signal: &'static str, short: f32, long: f32) -> Weight {
    Weight {
        signal,
        short,
        long,
    }
}

/// A set of signals, which is also the shape of their weights.
pub trait Signals: Copy + Default {
    const NAMES: &'static [&'static str];

    fn values(&self) -> impl Iterator<Item = f32>;

    fn values_mut(&mut self) -> impl Iterator<Item = &mut f32>;

    /// The weights for a query of the given [wordiness](super::Query::wordiness).
    fn weights(table: &[Weight], wordiness: f32) -> Self {
        let mut weights = Self::default();
        for (name, weight) in Self::NAMES.iter().zip(weights.values_mut()) {
            if let Some(row) = table.iter().find(|row| row.signal == *name) {
                *weight = row.short + (row.long - row.short) * wordiness;
            }
        }
        weights
    }

    fn score(&self, weights: &Self) -> f32 {
        self.values()
            .zip(weights.values())
            .map(|(value, weight)| value * weight)
            .sum()
    }
}

macro_rules! signals {
    ($(#[$about:meta])* $set:ident { $($(#[$meaning:meta])* $name:ident,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $set { $($(#[$meaning])* pub $name: f32,)* }

        impl Signals for $set {
            const NAMES: &'static [&'static str] = &[$(stringify!($name)),*];

            fn values(&self) -> impl Iterator<Item = f32> {
                [$(self.$name),*].into_iter()
            }

            fn values_mut(&mut self) -> impl Iterator<Item = &mut f32> {
                [$(&mut self.$name),*].into_iter()
            }
        }
    };
}

signals! {
    /// What the scan and the path tell of a file. "Relative" signals are divided by the best file's.
    ScanSignals {
        /// How densely it has the query's terms, relative.
        text,
        /// The same, of the headline.
        headline,
        /// The logarithm of its place among source files by those two.
        place,
        /// The share of the headline's weight that the file has at all.
        coverage,
        /// Terms that are neighbours as in the query, relative.
        pairs,
        /// The weight of the terms in the directory, relative.
        directory,
        /// The weight of the terms in the file's name, relative.
        name,
        /// The share of the name's words that the query has.
        name_share,
        /// The query spells out the path, the module or a stack frame.
        spelled_path,
        /// How near the end the query names the file, as a stack trace names its innermost frame.
        named_last,
        /// A place in the query is in it. An innermost frame counts most.
        frame,
        /// The share of the headline's weight that its name has.
        name_coverage,
        /// The logarithm of the share of the candidates that are in its family of languages.
        language,
        /// It is under `src` or `lib`.
        in_src,
        /// It is a script that serves the project, as those under `tools` do.
        tooling,
        /// It is kept for the past: a migration, or legacy code.
        outdated,
        /// It is a component, and so mostly markup.
        view,
        /// The logarithm of the number of words.
        size,
        /// It is a C header, and so mostly declares what another file does.
        header,
        /// The file is a test or a fixture. This one is also the lift for a class that is asked for.
        test,
        documentation,
        example,
        /// The file is configuration or data.
        data,
        derived,
        /// Its extension is not that of a programming language.
        other,
    }
}

signals! {
    /// What reading a file again adds.
    RerankSignals {
        /// The weight of the terms in its best few lines, relative.
        nearness,
        /// How nearly one string literal is the query: a pasted message.
        quote,
        /// It has names that the query writes as code, letter for letter, and few other files do. Relative.
        exact_names,
        /// The share of the headline's weight that the names it defines have.
        defined_terms,
        /// How well its best defined name matches, relative.
        best_definition,
        /// The probability, by the first pass, that the file sought imports this one.
        imported,
        /// The logarithm of the number of reranked files that import it.
        importers,
        /// The probability, by the first pass, that the file sought is another of its directory.
        neighbours,
        /// It defines the one name that the query consists of.
        defines_symbol,
        /// The share of the headline's weight that its path and its best forty lines have together.
        window_coverage,
        /// How nearly the query has all of one string literal.
        quoted,
        /// One of its strings is the key that the query consists of.
        quotes_key,
        /// How well its path or one of its strings agrees with the query's route.
        route,
        /// Its first lines say that a tool wrote it.
        generated,
        /// The share of its matching definitions that smaller files have too, as a bundle's do.
        bundle,
    }
}

signals! {
    /// What speaks for a unit, against the units of all files. A "coverage" is a share of the weight
    /// of the headline's terms. "Local" signals are divided by the best of the same file.
    UnitSignals {
        /// The logarithm of its file's probability.
        file,
        /// The logarithm of its file's size. A large file shares its probability among many units.
        file_size,
        /// Its file is not source, and not of the class that the query asks for.
        is_aside,
        /// BM25 of the whole query.
        text,
        /// The same with terms weighed by how few of the file's units have them, local.
        local_text,
        /// The same of the headline, local.
        local_headline,
        /// The coverage of its text.
        coverage,
        /// The coverage of its text, its owner's name and its file's path together.
        coverage_in_context,
        /// The same, as a share of the whole query.
        whole_coverage,
        /// The coverage of its name, its owner's name and its file's path together.
        title_coverage,
        /// The coverage of its best few lines.
        nearness,
        /// Terms that are neighbours as in the query, local.
        pairs,
        /// How nearly the query has all of one string literal.
        quoted,
        /// The logarithm of the number of the query's lines that it has, letter for letter.
        pasted_lines,
        /// One of its strings is the key that the query consists of.
        quotes_key,
        /// How well the query's route agrees with one of its strings, or with a route that names it.
        route,
        /// A place in the query is on one of its lines. An innermost frame counts most.
        frame_line,
        /// The share of its name's words that the query has.
        name_share,
        /// The query writes its name as code.
        mentioned,
        /// The query has its owner's name.
        owner_mentioned,
        /// The query consists of its name.
        is_symbol,
        /// The logarithm of the number of lines.
        size,
        size_squared,
        /// The logarithm of the number of lines that branch or loop. That is where things are decided.
        branches,
        /// The logarithm of the number of parentheses.
        calls,
        /// The share of its bytes that is comments.
        comments,
        is_type,
        is_value,
        /// It is text outside any declaration.
        is_text,
        /// It is a test in a file of source. Negative if tests are asked for.
        is_test,
        is_private,
        is_constructor,
    }
}

signals! {
    /// What tells whether one of the first three units is the answer.
    ConfidenceSignals {
        /// Always 1.
        base,
        /// The log-odds that the ranking itself gives them, if there is an answer at all.
        odds,
        /// The logarithm of the best unit's probability.
        best,
        /// The logarithm of the number of units. Among few, high odds come easily.
        rivals,
        /// The probability of the best file.
        best_file,
        /// The logarithm of the share of the headline's weight that any file has.
        found,
        /// The same share of the whole query.
        found_of_all,
        /// A proper name in the headline is in no file.
        lacks_name,
        /// This and the next two are the best unit's signals of the same names.
        coverage_in_context,
        whole_coverage,
        name_share,
        /// The logarithm of the number of words in the headline.
        headline_words,
    }
}

/// Divides one signal of each row by its greatest value.
pub(super) fn make_relative<Row>(rows: &mut [Row], signal: impl Fn(&mut Row) -> &mut f32) {
    let best = rows
        .iter_mut()
        .map(|row| *signal(row))
        .fold(f32::MIN_POSITIVE, f32::max);
    for row in rows {
        *signal(row) /= best;
    }
}

/// Each rival's probability of being the one sought.
pub fn softmax(scores: &[f32]) -> Vec<f32> {
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let odds: Vec<_> = scores.iter().map(|score| (score - best).exp()).collect();
    let total: f32 = odds.iter().sum();
    odds.iter().map(|odds| odds / total).collect()
}

#[cfg(test)]
mod tests {
    use super::super::weights;
    use super::*;

    #[test]
    fn every_signal_has_a_fitted_weight_and_no_weight_is_left_over() {
        let names = |table: &[Weight]| table.iter().map(|row| row.signal).collect::<Vec<_>>();
        assert_eq!(names(weights::SCAN), ScanSignals::NAMES);
        assert_eq!(
            names(weights::FILE),
            [ScanSignals::NAMES, RerankSignals::NAMES].concat()
        );
        assert_eq!(names(weights::UNIT), UnitSignals::NAMES);
        assert_eq!(names(weights::CONFIDENCE), ConfidenceSignals::NAMES);
    }
}
