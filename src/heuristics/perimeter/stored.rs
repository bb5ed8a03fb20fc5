//! The file of a perimeter's table, which holds its filters. `docs/strategies.md` has the format.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use super::filter::Filter;
use super::table::Table;
use crate::heuristics::file::{self, FileError, FileProblem, Magic};
use crate::run::Monitor;

const MAGIC: Magic = *b"FEWESTPM";
/// Words are converted this many at a time.
const PIECE: usize = 1 << 13;

impl<S> Table<S> {
    pub(super) fn save(&self, path: &Path, identity: &str) -> Result<(), FileError> {
        let len = 16 + self.shells.iter().map(|shell| 16 + shell.bytes()).sum::<usize>();
        file::save(path, MAGIC, identity, len, |out| {
            write_pair(out, [self.fingerprint.unwrap_or(0), self.first_shell])?;
            for Filter { words, entries, .. } in &self.shells {
                write_pair(out, [*entries, words.len() as u64])?;
                for piece in words.chunks(PIECE) {
                    let bytes: Vec<_> =
                        piece.iter().map(|word| word.load(Relaxed).to_le_bytes()).collect();
                    out.write_all(bytes.as_flattened())?;
                }
            }
            Ok(())
        })
    }

    pub(super) fn load(path: &Path, identity: &str, max_bytes: usize) -> Result<Self, FileError> {
        file::open(path, |source, len| {
            match file::read(source, len, MAGIC, |body, len| Self::read(body, len, max_bytes))? {
                (found, table) if found == identity => Ok(table),
                (found, _) => Err(FileProblem::Foreign {
                    found: format!("{found:?}"),
                    expected: format!("{identity:?}"),
                }),
            }
        })
    }

    fn read(body: &mut dyn Read, len: usize, max_bytes: usize) -> Result<Self, FileProblem> {
        let (body, mut table) = (&mut body.take(len as u64), Self::default());
        let [fingerprint, first_shell] = read_pair(body)?;
        (table.fingerprint, table.first_shell) = (Some(fingerprint), first_shell);
        while body.limit() > 0 {
            let [entries, words] = read_pair(body)?;
            if !(1..=body.limit() / 8).contains(&words) || first_shell == 0 {
                return Err(FileProblem::Damaged);
            } else if table.bytes() + words as usize * 8 > max_bytes {
                io::copy(body, &mut io::sink())?;
                break;
            }
            let mut shell = Filter::new(entries, words as usize, &mut Monitor::unlimited())
                .map_err(file::out_of_memory)?;
            let mut bytes = vec![[0; 8]; PIECE];
            for piece in shell.words.chunks_mut(PIECE) {
                body.read_exact(bytes[..piece.len()].as_flattened_mut())?;
                piece
                    .iter_mut()
                    .zip(&bytes)
                    .for_each(|(word, &bytes)| *word.get_mut() = u64::from_le_bytes(bytes));
            }
            table.built += entries as f64;
            table.shells.push(shell);
        }
        Ok(table)
    }
}

fn write_pair(out: &mut dyn Write, pair: [u64; 2]) -> io::Result<()> {
    out.write_all(pair.map(u64::to_le_bytes).as_flattened())
}

fn read_pair(body: &mut dyn Read) -> io::Result<[u64; 2]> {
    Ok([file::read_array(body)?, file::read_array(body)?].map(u64::from_le_bytes))
}
