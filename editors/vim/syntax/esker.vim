" Highlighting for esker recipes. Ops and keywords are not reserved, so names are told apart by where they stand.
if exists('b:current_syntax')
  finish
endif

" Of several that match at one place, the last wins.
syntax match eskerOperator   /[-+*\/<>=]\|!=/
syntax match eskerOutput     /\.\h\w*/
syntax match eskerNumber     /\%(\<\d\+\%(\.\d*\)\=\|\.\d\+\)\%([eE][-+]\=\d\+\)\=\%( \=\%(\%(mm\|cm\|km\|m\|deg\)\>\|%\)\)\=/
syntax match eskerCoordinate /\<[xyz]\>/
syntax match eskerBoolean    /\<\%(true\|false\)\>/
syntax match eskerOp         /\<\h\w*\ze\s*(/
syntax match eskerArgument   /\<\h\w*\ze\s*:/
syntax match eskerName       /\<\h\w*\ze\s*==\@!/
syntax match eskerSetting    /\<\%(seed\|extent\|height_range\|edition\)\ze\s*==\@!/
syntax match eskerString     /"[^"]*"\=\|'[^']*'\=/
syntax match eskerComment    /#.*/ contains=@Spell

highlight default link eskerOperator   Operator
highlight default link eskerOutput     Type
highlight default link eskerNumber     Number
highlight default link eskerCoordinate Special
highlight default link eskerBoolean    Boolean
highlight default link eskerOp         Function
highlight default link eskerArgument   Label
highlight default link eskerName       Define
highlight default link eskerSetting    Keyword
highlight default link eskerString     String
highlight default link eskerComment    Comment

let b:current_syntax = 'esker'
