//! Sparse matrices, and the sums that their products need.

/// A column and the value in it.
pub type Cell = (u32, f32);

/// Rows of cells, each sorted by column.
pub struct Matrix {
    starts: Vec<u32>,
    cells: Vec<Cell>,
}

impl Matrix {
    pub fn from_rows(rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell>>) -> Self {
        let (mut starts, mut cells) = (vec![0], Vec::new());
        for row in rows {
            cells.extend(row);
            starts.push(cells.len() as u32);
        }
        cells.shrink_to_fit();
        Self { starts, cells }
    }

    pub fn height(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn row(&self, row: u32) -> &[Cell] {
        &self.cells[self.starts[row as usize] as usize..self.starts[row as usize + 1] as usize]
    }

    pub fn get(&self, row: u32, column: u32) -> f32 {
        let cells = self.row(row);
        cells.binary_search_by_key(&column, |cell| cell.0).map_or(0.0, |position| cells[position].1)
    }

    pub fn transposed(&self, width: usize) -> Self {
        let mut starts = vec![0; width + 1];
        for &(column, _) in &self.cells {
            starts[column as usize] += 1;
        }
        for column in 0..width {
            starts[column + 1] += starts[column];
        }
        // Each column fills from its end, which leaves `starts` at its start.
        let mut cells = vec![(0, 0.0); self.cells.len()];
        for row in (0..self.height()).rev() {
            for &(column, value) in self.row(row) {
                starts[column as usize] -= 1;
                cells[starts[column as usize] as usize] = (row, value);
            }
        }
        Self { starts, cells }
    }
}

/// How often each column occurs.
pub fn counted(mut columns: Vec<u32>) -> Vec<Cell> {
    columns.sort_unstable();
    columns.chunk_by(u32::eq).map(|run| (run[0], run.len() as f32)).collect()
}

/// The `count` cells of the highest values, sorted by column.
pub fn heaviest(cells: impl IntoIterator<Item = Cell>, count: usize) -> Vec<Cell> {
    let mut cells = Vec::from_iter(cells);
    if cells.len() > count {
        cells.select_nth_unstable_by(count, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        cells = cells[..count].to_vec();
    }
    cells.sort_unstable_by_key(|cell| cell.0);
    cells
}

/// A dense row that is cleared in the time it took to fill.
pub struct Tally<T> {
    values: Vec<(bool, T)>,
    touched: Vec<u32>,
}

impl<T: Copy + Default> Tally<T> {
    pub fn new(width: usize) -> Self {
        Self { values: vec![Default::default(); width], touched: Vec::new() }
    }

    pub fn at(&mut self, column: u32) -> &mut T {
        let (is_touched, value) = &mut self.values[column as usize];
        if !std::mem::replace(is_touched, true) {
            self.touched.push(column);
        }
        value
    }

    pub fn get(&self, column: u32) -> T {
        self.values[column as usize].1
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, T)> {
        self.touched.iter().map(|&column| (column, self.get(column)))
    }

    pub fn clear(&mut self) {
        for column in self.touched.drain(..) {
            self.values[column as usize] = Default::default();
        }
    }
}
