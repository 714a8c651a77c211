//! Makes a function pay for its instructions, and trap when the fuel has run out.
//!
//! The code is cut into runs at each place that a branch can lead to, and a run is paid for as it starts. The fuel
//! is looked at only where work can repeat: at the start of a function and of a loop.

use anyhow::Result;
use wasm_encoder::{BlockType, InstructionSink};
use wasmparser::{FunctionBody, Operator};

/// What the meter's own instructions cost, so that an empty loop is not nearly free.
const COST_OF_CHECK: i64 = 4;
/// A call that leaves the module makes others work.
const COST_OF_IMPORT: i64 = 200;
/// One unit of fuel copies or fills two to the power of this many bytes.
const BYTES_PER_UNIT_LOG2: i64 = 1;

pub struct Meter {
    pub imported_functions: u32,
    /// The index of the global. The one after it holds a length for a moment.
    pub fuel: u32,
}

/// Instructions that are entered only at their start.
struct Run {
    code: Vec<u8>,
    cost: i64,
    is_checked: bool,
}

impl Run {
    fn new(is_checked: bool) -> Self {
        Self { code: Vec::new(), cost: if is_checked { COST_OF_CHECK } else { 0 }, is_checked }
    }
}

impl Meter {
    pub fn instrument(&self, body: &FunctionBody) -> Result<Vec<u8>> {
        let (bytes, start) = (body.as_bytes(), body.range().start);
        let mut operators = body.get_operators_reader()?;
        let mut copied = (operators.original_position() - start) as usize;
        let mut output = bytes[..copied].to_vec();
        let mut run = Run::new(true);
        while !operators.eof() {
            let operator = operators.read()?;
            if takes_a_length(&operator) {
                self.pay_for_length(&mut run.code);
            }
            let end = (operators.original_position() - start) as usize;
            run.code.extend_from_slice(&bytes[copied..end]);
            copied = end;
            run.cost += self.cost(&operator);
            if matches!(
                operator,
                Operator::Loop { .. } | Operator::If { .. } | Operator::Else | Operator::End
            ) {
                let next = Run::new(matches!(operator, Operator::Loop { .. }));
                self.write(&std::mem::replace(&mut run, next), &mut output);
            }
        }
        Ok(output)
    }

    fn cost(&self, operator: &Operator) -> i64 {
        match *operator {
            Operator::Block { .. }
            | Operator::Loop { .. }
            | Operator::Else
            | Operator::End
            | Operator::Nop => 0,
            Operator::Call { function_index } | Operator::ReturnCall { function_index }
                if function_index < self.imported_functions =>
            {
                COST_OF_IMPORT
            }
            Operator::MemoryGrow { .. } | Operator::TableGrow { .. } => COST_OF_IMPORT,
            _ => 1,
        }
    }

    fn write(&self, run: &Run, output: &mut Vec<u8>) {
        let mut code = InstructionSink::new(output);
        if run.cost > 0 {
            code.global_get(self.fuel).i64_const(run.cost).i64_sub().global_set(self.fuel);
        }
        if run.is_checked {
            self.check(&mut code);
        }
        output.extend_from_slice(&run.code);
    }

    /// The length is on top of the stack, and stays there.
    fn pay_for_length(&self, output: &mut Vec<u8>) {
        let length = self.fuel + 1;
        let mut code = InstructionSink::new(output);
        code.global_set(length).global_get(self.fuel);
        code.global_get(length).i64_extend_i32_u().i64_const(BYTES_PER_UNIT_LOG2).i64_shr_u();
        code.i64_sub().global_set(self.fuel);
        self.check(&mut code);
        code.global_get(length);
    }

    fn check(&self, code: &mut InstructionSink) {
        code.global_get(self.fuel).i64_const(0).i64_lt_s().if_(BlockType::Empty).unreachable().end();
    }
}

fn takes_a_length(operator: &Operator) -> bool {
    use Operator::{MemoryCopy, MemoryFill, MemoryInit, TableCopy, TableFill, TableInit};
    matches!(
        operator,
        MemoryCopy { .. }
            | MemoryFill { .. }
            | MemoryInit { .. }
            | TableCopy { .. }
            | TableFill { .. }
            | TableInit { .. }
    )
}
