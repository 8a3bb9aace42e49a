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

    /// The weights for a query of the given [length](super::Query::length).
    fn weights(table: &[Weight], length: f32) -> Self {
        let mut weights = Self::default();
        for (name, weight) in Self::NAMES.iter().zip(weights.values_mut()) {
            if let Some(row) = table.iter().find(|row| row.signal == *name) {
                *weight = row.short + (row.long - row.short) * length;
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
        /// It defines the one name that the query consists of.
        defines_symbol,
    }
}

signals! {
    /// What tells a file's units apart. "Relative" signals are divided by the best unit's.
    UnitSignals {
        /// BM25 of the whole query, with terms weighed by how few units have them, relative.
        text,
        /// The same, of the headline.
        headline,
        /// How nearly one string literal is the query.
        quote,
        /// The logarithm of the number of the query's lines that it has, letter for letter.
        pasted_lines,
        /// The weight of the terms in its name, relative.
        name,
        /// The weight of the terms in its owner's name, relative.
        owner,
        /// The query writes its name as code.
        mentioned,
        /// The query has its owner's name.
        owner_mentioned,
        /// The query consists of its name.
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
    }
}
