//! A *signal* is one measured reason to rank a file or a unit higher. A score is their weighted sum.
//!
//! Scores are fitted as log-odds among rivals, so [`chances`] turns them into probabilities.

/// Each signal's name, with its weights for a question of a few words and for a long one.
pub type WeightTable = &'static [(&'static str, f32, f32)];

/// A set of signals, which is also the shape of their weights.
pub trait Signals: Copy + Default {
    const NAMES: &'static [&'static str];

    fn values(&self) -> impl Iterator<Item = f32>;

    fn values_mut(&mut self) -> impl Iterator<Item = &mut f32>;

    /// The weights for a question of the given [length](super::Question::length).
    fn weights(table: WeightTable, length: f32) -> Self {
        let mut weights = Self::default();
        for (name, weight) in Self::NAMES.iter().zip(weights.values_mut()) {
            *weight = table
                .iter()
                .find(|row| row.0 == *name)
                .map_or(0.0, |row| row.1 + (row.2 - row.1) * length);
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
        /// How densely it has the question's terms, relative.
        text,
        /// The same, of the question's first line.
        headline,
        /// The logarithm of its place among source files by those two.
        place,
        /// The part of the first line's weight that the file has at all.
        coverage,
        /// Terms that are neighbours as in the question, relative.
        pairs,
        /// The weight of the terms in the directory, relative.
        directory,
        /// The weight of the terms in the file's name, relative.
        name,
        /// The part of the name's words that the question has.
        name_share,
        /// The question spells out the path, the module or a stack frame.
        spelled_path,
        /// How near the end the question names the file, as a stack trace names its innermost frame.
        named_last,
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
    /// What a second look at a file's text adds.
    LookSignals {
        /// The weight of the terms in its best few lines, relative.
        nearness,
        /// How nearly one string literal is the question: a pasted message.
        quote,
        /// It has names that the question writes as code, letter for letter, and few other files do. Relative.
        exact_names,
        /// The part of the first line's weight that the names it defines have.
        defined_terms,
        /// How well its best defined name matches, relative.
        best_definition,
        /// The chance, by the first look, that the file sought imports this one.
        imported,
        /// It defines the one name that the question consists of.
        defines_symbol,
    }
}

signals! {
    /// What tells a file's units apart. "Relative" signals are divided by the best unit's.
    UnitSignals {
        /// BM25 of the whole question, with terms weighed by how few units have them, relative.
        text,
        /// The same, of the question's first line.
        headline,
        /// How nearly one string literal is the question.
        quote,
        /// The logarithm of the number of the question's lines that it has, letter for letter.
        pasted_lines,
        /// The weight of the terms in its name, relative.
        name,
        /// The weight of the terms in its owner's name, relative.
        owner,
        /// The question writes its name as code.
        mentioned,
        /// The question has its owner's name.
        owner_mentioned,
        /// The question consists of its name.
        is_symbol,
        /// The logarithm of the number of lines.
        size,
        is_type,
        is_value,
        /// It is text outside any declaration.
        is_text,
    }
}

/// Divides one signal of each row by its greatest value.
pub(super) fn make_relative<Row>(rows: &mut [Row], signal: impl Fn(&mut Row) -> &mut f32) {
    let best = rows
        .iter_mut()
        .map(|row| *signal(row))
        .fold(f32::MIN_POSITIVE, f32::max);
    rows.iter_mut().for_each(|row| *signal(row) /= best);
}

/// Each rival's probability of being the one sought: the softmax of their scores.
pub fn chances(scores: &[f32]) -> Vec<f32> {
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
        let names = |table: WeightTable| table.iter().map(|row| row.0).collect::<Vec<_>>();
        assert_eq!(names(weights::SCAN), ScanSignals::NAMES);
        assert_eq!(
            names(weights::FILE),
            [ScanSignals::NAMES, LookSignals::NAMES].concat()
        );
        assert_eq!(names(weights::UNIT), UnitSignals::NAMES);
    }
}
